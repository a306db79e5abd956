// The browser's end of server/channel.py. It keeps each action until the server has answered it.
// While its WebSocket gives no answer, relay.js carries the same messages, but for a drag's.

import { Relay } from "./relay.js";

const MOST_DRAGS = 6; // unanswered; a few, so that a slow network does not slow the picture
const SILENCE = 4000; // ms without an answer, after which the connection is tried afresh
const PATIENCE = 1000; // ms for which the relay waits on a handshake
const LONGEST_HANDSHAKE = 5000; // ms; while one hangs, a browser holds back Streamlit's own
const NO_SUCH_VISIT = 4404;

export class Channel {
  // `listener` has an `address`, and answered(message), working(progress), cut() and lost().
  constructor(listener) {
    Object.assign(this, { listener, unanswered: [], count: 0, silences: 0, failures: 0, timers: [] });
    this.longestPause = 60_000; // ms between attempts, until the host is known to pass the WebSocket
    this.relay = new Relay({ hello: () => this.hello, receive: (message) => this.receive(message), lost: () => listener.lost() });
    addEventListener("online", () => this.socket || this.dial());
  }

  use(token) {
    if (token === this.token) return;
    this.token = token;
    this.connect();
  }

  connect() {
    this.dial();
    if (this.relay.isOpen) this.relay.open();
  }

  get resumed() {
    return this.link !== undefined;
  }

  get hello() {
    return { token: this.token, link: this.link ?? this.listener.address.link, resumed: this.resumed, actions: this.unanswered };
  }

  // A host may accept the WebSocket and carry nothing, so it is `direct` only once the server has spoken.
  dial() {
    this.hangUp();
    const socket = (this.socket = new WebSocket(new URL("gdcore-channel", location.href).href.replace("http", "ws")));
    this.schedule([PATIENCE, () => this.fallBack()], [LONGEST_HANDSHAKE, () => socket.close()]);
    socket.onopen = () => {
      this.schedule([SILENCE, () => this.fallBack()]);
      socket.send(JSON.stringify(this.hello));
    };
    socket.onmessage = ({ data }) => {
      this.schedule();
      this.relay.close();
      Object.assign(this, { direct: true, failures: 0, longestPause: 3000 });
      this.receive(JSON.parse(data));
    };
    socket.onclose = ({ code }) => {
      const { direct } = this;
      this.hangUp();
      this.schedule([Math.min(this.longestPause, 100 * 2 ** this.failures++), () => this.dial()]);
      if (direct) this.listener.cut();
      else this.fallBack(code === NO_SUCH_VISIT);
    };
  }

  hangUp() {
    this.direct = false;
    if (!this.socket) return;
    this.socket.onopen = this.socket.onmessage = this.socket.onclose = null;
    this.socket.close();
    this.socket = null;
  }

  // Each is [ms, what to do then]. They replace those before.
  schedule(...plans) {
    this.timers.forEach(clearTimeout);
    this.timers = plans.map(([time, then]) => setTimeout(then, time));
  }

  // After a cut the server may have lost the visit, and then only a whole rerun is heard.
  fallBack(lost) {
    if (this.relay.isOpen) return;
    this.relay.open();
    if (lost || this.resumed) this.listener.lost();
  }

  // Of a drag's positions that have to wait, only the newest is kept.
  send(action) {
    this.waiting = null;
    if (action.dragging && (!this.direct || this.unanswered.length >= MOST_DRAGS)) {
      this.waiting = action;
      return;
    }
    const numbered = { ...action, n: ++this.count };
    this.unanswered.push(numbered);
    if (this.socket?.readyState === WebSocket.OPEN) this.socket.send(JSON.stringify(numbered));
    this.relay.send();
    if (this.unanswered.length === 1) this.expectReply();
  }

  // A connection can die without closing, as when a phone changes networks.
  expectReply() {
    clearTimeout(this.silence);
    if (!this.unanswered.length) return;
    this.silence = setTimeout(() => this.connect(), SILENCE * 2 ** this.silences++);
  }

  receive(message) {
    this.silences = 0;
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
