// Streamlit calls this with each new run or theme. It hands the data to charts/web/player.js.
export default function ({ data, key, parentElement, setTriggerValue }) {
  const content = JSON.parse(new TextDecoder().decode(data));
  const shared = (window.gdcoreMounts ??= {
    views: new Map(), // kept when Streamlit unmounts one, so that a pause lasts
    loaded: new Promise((onload) => {
      document.head.append(Object.assign(document.createElement("script"), { src: content.script, onload }));
    }),
  });
  shared.loaded.then(() => {
    if (!shared.views.has(key)) {
      const view = new gdcore[content.kind]((event, value) => view.trigger(event, value));
      shared.views.set(key, view);
    }
    const view = shared.views.get(key);
    view.trigger = setTriggerValue;
    if (view.root.parentElement !== parentElement) parentElement.append(view.root);
    view.show(content, getComputedStyle(parentElement).colorScheme);
  });
}
