// The one owner of the page's state, which lives in the address after the #, so that links, Back and reload work.
// Controls only call `change`; whatever is on the page is drawn by a watcher.

const address = {
  watchers: [],
  // The key that was last typed into: further keystrokes amend that step of the history.
  typing: null,

  get(key) {
    return new URLSearchParams(location.hash.slice(1)).get(key) ?? "";
  },

  // A link to this state. An empty value removes its key.
  link(values, base = "") {
    const state = { ...Object.fromEntries(new URLSearchParams(base)), ...values };
    return `#${new URLSearchParams(Object.entries(state).filter(([, value]) => value))}`;
  },

  change(values, typing = null) {
    const link = this.link(values, location.hash.slice(1));
    if (link === (location.hash || "#")) return;
    history[typing && typing === this.typing ? "replaceState" : "pushState"](null, "", link);
    this.announce(typing);
  },

  // Calls `draw` with the values of these keys, now and whenever one of them changes.
  watch(keys, draw) {
    let before;
    const watcher = () => {
      const state = Object.fromEntries(keys.map((key) => [key, this.get(key)]));
      if (JSON.stringify(state) === before) return;
      before = JSON.stringify(state);
      draw(state);
    };
    this.watchers.push(watcher);
    watcher();
  },

  announce(typing = null) {
    this.typing = typing;
    for (const watcher of this.watchers) watcher();
  },
};

addEventListener("popstate", () => address.announce());
