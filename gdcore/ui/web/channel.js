// The browser's end of server/channel.py. It keeps each action until the server has answered it.

const MOST_DRAGS = 6; // unanswered; a few, so that a slow network does not slow the picture
const SILENCE = 4000; // ms with an action unanswered, after which the connection is tried afresh
const NO_SUCH_VISIT = 4404;

export class Channel {
  // `listener` has answered(message), working(progress), cut() and lost().
  constructor(listener) {
    this.listener = listener;
    this.unanswered = [];
    this.count = 0;
    this.tries = 0;
    addEventListener("online", () => this.socket || this.connect());
  }

  use(token) {
    if (token === this.token) return;
    this.token = token;
    this.connect();
  }

  connect() {
    this.close();
    const address = new URL("gdcore-channel", location.href);
    address.protocol = address.protocol.replace("http", "ws");
    const socket = (this.socket = new WebSocket(address));
    socket.onopen = () => {
      const hello = { token: this.token, link: this.link ?? location.search.slice(1), resumed: this.resumed };
      socket.send(JSON.stringify({ ...hello, actions: this.unanswered }));
    };
    socket.onmessage = ({ data }) => this.receive(JSON.parse(data));
    socket.onclose = ({ code }) => {
      this.close();
      this.timer = setTimeout(() => this.connect(), Math.min(3000, 100 * 2 ** this.tries++));
      if (code === NO_SUCH_VISIT) this.listener.lost();
      else this.listener.cut();
    };
  }

  close() {
    clearTimeout(this.timer);
    if (!this.socket) return;
    this.socket.onopen = this.socket.onmessage = this.socket.onclose = null;
    this.socket.close();
    this.socket = null;
    this.resumed = this.link !== undefined;
  }

  // Of a drag's positions that have to wait, only the newest is kept.
  send(action) {
    const open = this.socket?.readyState === WebSocket.OPEN;
    this.waiting = null;
    if (action.dragging && (!open || this.unanswered.length >= MOST_DRAGS)) {
      this.waiting = action;
      return;
    }
    const numbered = { ...action, n: ++this.count };
    this.unanswered.push(numbered);
    if (!open) return;
    this.socket.send(JSON.stringify(numbered));
    if (this.unanswered.length === 1) this.expectReply();
  }

  // A connection can die without closing, as when a phone changes networks.
  expectReply() {
    clearTimeout(this.timer);
    if (!this.unanswered.length) return;
    this.timer = setTimeout(() => this.connect(), SILENCE * 2 ** this.tries++);
  }

  receive(message) {
    this.tries = 0;
    if ("working" in message) this.listener.working(message.working);
    else {
      this.unanswered = this.unanswered.filter(({ n }) => n > message.n);
      this.link = message.link ?? this.link;
      if (this.waiting) this.send(this.waiting);
      this.listener.answered(message);
    }
    this.expectReply();
  }

  // The keys of a link that the server has yet to answer for.
  get pending() {
    const actions = this.waiting ? [...this.unanswered, this.waiting] : this.unanswered;
    return [...new Set(actions.flatMap((action) => Object.keys(action.set ?? action)))];
  }
}
