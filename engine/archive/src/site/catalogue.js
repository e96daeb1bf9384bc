// Searches and sorts the catalogue. The address keeps both, so that Back and a shared link show the same rows.
"use strict";

{
  const search = /** @type {HTMLInputElement} */ (document.getElementById("search"));
  const count = /** @type {HTMLOutputElement} */ (document.getElementById("count"));
  const nothing = /** @type {HTMLElement} */ (document.getElementById("nothing"));
  const body = /** @type {HTMLElement} */ (document.querySelector("tbody"));
  const buttons = [.../** @type {NodeListOf<HTMLButtonElement>} */ (document.querySelectorAll("th button"))];
  const collator = new Intl.Collator("en", { numeric: true, sensitivity: "base" });

  /** @type {(text: string) => string} */
  const plain = (text) => text.toLowerCase().replace(/['’#]/g, "");

  const games = [...body.querySelectorAll("tr")].map((row) => {
    /** @type {(selector: string) => string} */
    const cell = (selector) => row.querySelector(selector)?.textContent ?? "";
    /** @type {Record<string, string>} */
    const keys = {
      number: cell(".number"),
      title: cell(".title a").replace(/^(the|an?) (?=\S\S)/i, ""),
      author: cell(".author"),
      size: cell(".size"),
    };
    const name = plain(`${cell(".title a")} ${cell(".author")}`);
    return { row, keys, name, story: plain(cell(".blurb")) };
  });

  /** The key to sort by, after a minus sign if it is backwards. */
  let order = "number";

  /** @returns {void} */
  const show = () => {
    const words = plain(search.value).split(/\s+/).filter(Boolean);
    /** @type {(game: typeof games[number], text: string) => boolean} */
    const fits = ({ keys }, text) =>
      words.every((word) => text.includes(word) || Number(word) === Number(keys.number || NaN));
    // Many stories mention a dragon, so they are searched only when no title or author fits.
    const named = games.filter((game) => fits(game, game.name));
    const found = new Set(named.length ? named : games.filter((game) => fits(game, `${game.name} ${game.story}`)));

    const [key, sign] = [order.replace("-", ""), order.startsWith("-") ? -1 : 1];
    const sorted = [...games].sort((one, other) => {
      const [a = "", b = ""] = [one.keys[key], other.keys[key]];
      return Number(!a) - Number(!b) || sign * collator.compare(a, b);
    });
    for (const game of games) game.row.hidden = !found.has(game);
    body.replaceChildren(...sorted.map(({ row }) => row));
    for (const button of buttons) {
      const heading = button.closest("th");
      if (button.dataset.key === key) heading?.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
      else heading?.removeAttribute("aria-sort");
    }
    count.value = words.length ? `${found.size} of ${games.length}` : "";
    nothing.hidden = found.size > 0;
  };

  /** @returns {void} */
  const change = () => {
    history.replaceState(null, "", `#${new URLSearchParams({ q: search.value, sort: order })}`);
    show();
  };

  /** @returns {void} */
  const follow = () => {
    const wanted = new URLSearchParams(location.hash.slice(1));
    search.value = wanted.get("q") ?? "";
    order = wanted.get("sort")?.match(/^-?(number|title|author|size)$/)?.[0] ?? "number";
    show();
  };

  for (const button of buttons) {
    const { key = "" } = button.dataset;
    button.addEventListener("click", () => {
      order = order === key ? `-${key}` : key;
      change();
    });
  }
  search.addEventListener("input", change);
  window.addEventListener("hashchange", follow);
  search.parentElement?.removeAttribute("hidden");
  follow();
}
