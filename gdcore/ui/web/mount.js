// Streamlit calls this for each place that ui/components.py makes. It fetches the modules that fill it.
export default function (component) {
  const content = JSON.parse(new TextDecoder().decode(component.data));
  // The player's place says why they are late, since others may be hidden.
  const say = (...words) => document.querySelector(".st-key-player [data-testid=stBidiComponentRegular]")?.replaceChildren(...words);
  const load = async (attempt) => {
    // Relative to the page, as Streamlit's own files are, so that it works behind any proxy.
    // A browser never asks again for a module that has failed, so each attempt has its own address.
    const folder = new URL(`${content.folder}/${attempt}/`, location.href);
    const link = Object.assign(document.createElement("link"), { rel: "stylesheet", href: `${folder}styles.css` });
    const styled = new Promise((onload, onerror) => document.head.append(Object.assign(link, { onload, onerror })));
    try {
      await Promise.all([styled, import(`${folder}ui/web/page.js`)]);
      if (attempt) say();
    } catch {
      link.remove();
      say("The charts could not be loaded. Trying again…", attempt >= 8 ? " If the server was updated, reload the page." : "");
      await new Promise((waited) => setTimeout(waited, 250 * 2 ** Math.min(attempt, 4)));
      await load(attempt + 1);
    }
  };
  (window.gdcoreLoaded ??= load(0)).then(() => gdcorePage.mount(content, component));
}
