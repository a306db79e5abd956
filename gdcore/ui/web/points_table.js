// The sidebar's table of typed points. It sends its texts as they are, and page/point_edits.py reads them.

import { add, setText } from "../../charts/web/basics.js";

const HINT = "Or paste all the points into any cell.";
const HALF_FILLED = "A row counts once it has both x and y.";
const SEVERAL = /[\t\n\r;([=]|\d,? +[-−\d]/; // in a paste that is more than one cell's number
const LONGEST_PASTE = 12_000; // more than the server takes, and less than a message may hold

const inputsOf = (row) => [...row.querySelectorAll("input")];
const filled = (row) => inputsOf(row).filter(({ value }) => value.trim()).length;

export class PointsTable {
  // `send` gets an action, and returns its number.
  constructor(send) {
    Object.assign(this, { send, most: 0, sent: null });
    const root = (this.root = Object.assign(document.createElement("div"), { className: "gd-points" }));
    root.innerHTML = "<div class=gd-row aria-hidden=true><span>x</span><span>y</span></div>";
    this.body = add(root, "div", { class: "gd-rows", role: "group", "aria-label": "Points" });
    this.note = add(root, "p", { role: "status" });
    root.addEventListener("input", ({ target }) => {
      this.edited = target;
      this.tidy();
    });
    root.addEventListener("focusout", () => this.edited && this.commit());
    root.addEventListener("keydown", (event) => event.target.matches("input") && this.press(event));
    root.addEventListener("paste", (event) => {
      const text = event.clipboardData.getData("text");
      if (!SEVERAL.test(text.trim())) return;
      event.preventDefault();
      this.edited = null;
      this.sent = { number: send({ pasted: text.slice(0, LONGEST_PASTE) }), pasted: true };
    });
  }

  get rows() {
    return [...this.body.children];
  }

  // A row is `counted` from when it has first been a point.
  commit() {
    this.edited = null;
    for (const row of this.rows) row.counted ||= filled(row) === 2;
    this.sent = { number: this.send({ cells: this.rows.map((row) => inputsOf(row).map(({ value }) => value.trim())) }) };
  }

  // Enter goes on to the next cell, and the arrows go up and down.
  press(event) {
    const inputs = inputsOf(this.body);
    const by = { Enter: 1, ArrowDown: 2, ArrowUp: -2 }[event.key];
    if (!by) return;
    event.preventDefault();
    if (this.edited) this.commit();
    const next = inputs[inputs.indexOf(event.target) + by];
    next?.focus();
    next?.select();
  }

  addRow() {
    const row = add(this.body, "div", { class: "gd-row" });
    for (const _ of "xy") add(row, "input", { type: "text", maxlength: 30, autocomplete: "off", autocapitalize: "off", spellcheck: false });
    // Out of the tab order, so that Tab goes from cell to cell. Emptying a row removes its point too.
    add(row, "button", { type: "button", tabindex: -1 }, "×").onclick = ({ detail }) => {
      if (detail > 1) return;
      row.remove();
      this.commit();
      this.tidy();
    };
    return row;
  }

  // Keeps one blank row at the end, and the labels and the note up to date.
  tidy() {
    const last = this.body.lastChild;
    if ((!last || filled(last)) && this.rows.length < this.most) this.addRow();
    const { rows, refusal } = this;
    rows.forEach((row, index) => {
      row.classList.toggle("gd-blank", index === rows.length - 1 && !filled(row));
      ["x of", "y of", "Remove"].forEach((name, place) => row.children[place].setAttribute("aria-label", `${name} row ${index + 1}`));
    });
    this.note.classList.toggle("gd-refused", Boolean(refusal));
    setText(this.note, refusal ?? (rows.some((row) => filled(row) === 1) ? HALF_FILLED : HINT));
  }

  // What was typed stays as it is, refused or not, until the points change from elsewhere.
  // `answered` is the number of the last action that the server has taken in.
  show({ cells, most, refusal }, answered) {
    const [sent, text] = [this.sent?.number <= answered && this.sent, JSON.stringify(cells)];
    const changed = text !== this.text;
    Object.assign(this, { most, text, sent: null });
    if (sent || changed) this.refusal = sent ? refusal : null;
    if (sent?.pasted && !refusal) for (const row of this.rows) row.counted = true;
    if (sent?.pasted ? !refusal : changed && sent?.number !== answered) this.fill(cells);
    this.tidy();
  }

  // Rows are used again, so that the focus stays. One that is still being begun is left alone.
  fill(cells) {
    const rows = this.rows.filter((row) => row.counted || !filled(row));
    cells.forEach((texts, index) => {
      const row = Object.assign(rows[index] ?? this.addRow(), { counted: true });
      inputsOf(row).forEach((input, column) => input === this.edited || (input.value = texts[column]));
    });
    for (const row of rows.slice(cells.length)) row.remove();
  }
}
