// The browser's end of server/relay.py: the channel's messages, through Streamlit's own traffic.

const CONNECTION = "data-test-connection-state";

export class Relay {
  // `hello` gives the channel's first message as it now stands, `receive` gets each of the server's,
  // and `lost` hears that Streamlit's connection is down.
  constructor({ hello, receive, lost }) {
    Object.assign(this, { hello, receive, isOpen: false, number: 0 });
    const app = (this.app = document.querySelector("[data-testid=stApp]"));
    this.check = () => this.isOpen && app.getAttribute(CONNECTION) !== "CONNECTED" && lost();
    new MutationObserver(this.check).observe(app, { attributeFilter: [CONNECTION] });
  }

  // `setState` is that of the component by which the server hears.
  use(setState) {
    const waited = !this.setState;
    this.setState = setState;
    if (waited) this.send();
  }

  open() {
    Object.assign(this, { isOpen: true, number: this.number + 1, seen: 0 });
    this.send();
    this.check();
  }

  close() {
    if (this.isOpen) this.setState?.("message", "");
    this.isOpen = false;
  }

  // A state, unlike a trigger, goes again with every rerun, so nothing is lost for good.
  send() {
    if (this.isOpen) this.setState?.("message", JSON.stringify({ ...this.hello(), relay: this.number, seen: this.seen }));
  }

  // Streamlit may show the same data twice, or skip some, which the next rerun then repeats.
  deliver({ relay, working = null, first, replies = [], acknowledge }) {
    if (!this.isOpen || relay !== this.number) return;
    this.receive({ working });
    if (!(first <= this.seen)) return;
    const unseen = replies.slice(this.seen - first);
    this.seen += unseen.length;
    for (const text of unseen) this.receive(JSON.parse(text));
    if (acknowledge && unseen.length) this.send();
  }

  // Whether a reply is being made, which another request would only interrupt.
  get isAnswering() {
    return this.isOpen && this.app.dataset.testScriptState === "running";
  }
}
