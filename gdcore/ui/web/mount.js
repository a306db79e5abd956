// Streamlit calls this for each place that ui/stage.py makes. It fetches the script that fills it.
export default function ({ data, parentElement, setTriggerValue }) {
  const content = JSON.parse(new TextDecoder().decode(data));
  window.gdcoreLoaded ??= new Promise((loaded) => {
    const load = (tries) => {
      // Relative to the page, as Streamlit's own files are, so that it works behind any proxy.
      const script = Object.assign(document.createElement("script"), { src: content.script });
      script.onload = () => loaded(tries && parentElement.replaceChildren());
      script.onerror = () => {
        script.remove();
        parentElement.textContent = "The charts could not be loaded. Trying again…";
        if (tries === 8) parentElement.textContent += " If the server was updated, reload the page.";
        setTimeout(load, 250 * 2 ** Math.min(tries, 4), Math.min(tries + 1, 8));
      };
      document.head.append(script);
    };
    load(0);
  });
  window.gdcoreLoaded.then(() => gdcorePage.mount(content, parentElement, setTriggerValue));
}
