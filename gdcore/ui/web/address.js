// The page's address. It holds the view's link and, in a frame, Streamlit's own keys for embedding.

const isForEmbedding = (pair) => /^embed(_options)?(=|$)/i.test(pair);
const pairs = () => location.search.slice(1).split("&").filter(Boolean);
const plain = (query) => String(new URLSearchParams(query));

export class Address {
  get link() {
    return pairs().filter((pair) => !isForEmbedding(pair)).join("&");
  }

  write(link) {
    clearTimeout(this.writing);
    this.writing = null;
    if (plain(link) === plain(this.link)) return;
    const query = [link, ...new Set(pairs().filter(isForEmbedding))].filter(Boolean).join("&");
    try {
      history.pushState(null, "", query ? `?${query}` : location.pathname);
    } catch {
      this.writing = setTimeout(() => this.write(link), 1000); // Safari rations these
      return;
    }
    // As Streamlit tells a host that frames it. After Back it does so itself.
    if (parent !== window) parent.postMessage({ stCommVersion: 1, type: "SET_QUERY_PARAM", queryParams: location.search }, "*");
  }
}
