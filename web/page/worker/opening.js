// What is played: what the page's address names, or what the visitor has dropped.
import { result, transact } from "./database.js";
import { pack, unpack } from "./packing.js";
import { mount } from "./shelf.js";

/** A larger drop is played, but not copied into the browser's storage. */
const MOST_KEPT_BYTES = 128 << 20;
/** The folder that several dropped files make. */
const SEVERAL = "dropped files";

export class Opener {
  /** The visitor's files that the game in play has. @type {DroppedFile[]} */
  dropped = [];
  /** The turn that the debugger stands at, if it is open. @type {number | undefined} */
  turn;

  /** @param {Host} host @param {Setup} setup */
  constructor(host, { published, page }) {
    this.host = host;
    this.published = published;
    this.page = page;
    mount(host, []);
  }

  /**
   * @template {keyof EngineRequests} K
   * @param {K} name
   * @param {EngineRequests[K][0]} fields
   * @returns {EngineRequests[K][1]}
   */
  ask(name, fields) {
    return JSON.parse(this.host.ask(JSON.stringify({ do: name, ...fields })));
  }

  /** @template T @param {DroppedFile[]} files @param {() => T} act */
  with(files, act) {
    mount(this.host, files);
    try {
      return act();
    } finally {
      mount(this.host, this.dropped);
    }
  }

  /** @param {Partial<EngineRequests["open"][0]["game"]>} game @param {DroppedFile[]} files */
  open(game, files) {
    this.with(files, () => {
      this.ask("open", { game: { ...this.published.game, ...game, dice: Math.floor(Math.random() * 0x10000) } });
      this.dropped = files;
    });
    return null;
  }

  /** The newest first. @returns {Promise<Opened[]>} */
  async kept() {
    const all = await transact("opened", "readonly", (table) => result(table.getAll())).catch(() => []);
    return all.sort((one, other) => other.time - one.time);
  }

  /** Makes these the files that the page comes back to. @param {Omit<Opened, "page" | "time">} opened */
  keep(opened) {
    return transact("opened", "readwrite", (table) => result(table.put({ ...opened, page: this.page, time: Date.now() })));
  }

  /** @param {Requests["start"][0]} fields */
  async start({ link, isNew }) {
    const asked = new URLSearchParams(link.replaceAll("+", "%2B"));
    const [disk, recording, packed, name] = ["disk", "recording", "packed", "opened"].map((it) => asked.get(it));
    if (!/^\d{0,9}$/.test(asked.get("turn") ?? "")) throw new Error("The link's turn is not a number.");
    const game = { isNew, turn: asked.get("turn") ? Number(asked.get("turn")) : undefined };
    const inLibrary = (/** @type {string} */ path) => [this.published.library, path].filter(Boolean).join("/");
    const comesBack = link === "" && this.published.game.path === null;
    const kept = comesBack || name || packed ? await this.kept() : [];
    const opened = kept.find((it) => (name ? it.name === name : it.page === this.page));
    if (packed) {
      const blob = await unpack(packed).catch(() => Promise.reject(new Error("The link is damaged, or was cut short.")));
      return this.open({ ...game, path: "link.json" }, [...(opened?.files ?? []), { path: "link.json", blob }]);
    }
    if (disk) {
      const options = { ...this.published.game.options, run: asked.get("run") };
      return this.open({ ...game, path: inLibrary(disk), options }, []);
    }
    if (recording) {
      const path = this.published.files.some((file) => file.path === recording) ? recording : inLibrary(recording);
      return this.open({ ...game, path }, []);
    }
    if (opened) {
      this.open({ ...game, path: opened.path, options: {} }, opened.files);
      return this.keep(opened).then(() => null, () => null);
    }
    if (name) throw new Error(`${name} is not kept in this browser. Open it again, and its game goes on.`);
    await this.leave();
    return this.open(game, []);
  }

  /** The page's own game is the one to come back to. */
  async leave() {
    for (const opened of (await this.kept()).filter((it) => it.page === this.page)) {
      await transact("opened", "readwrite", (table) => result(table.put({ ...opened, page: "" }))).catch(() => {});
    }
  }

  /** @param {Requests["take"][0]} fields @returns {Promise<Taken>} */
  async take({ files }) {
    const beside = [...this.dropped, ...files];
    const loose = files.map((file) => file.path).filter((path) => !path.includes("/"));
    const { saves, keys, recording } = this.with(beside, () => this.ask("sort", { paths: loose }));
    const said = saves.map((path) => this.with(beside, () => this.ask("import", { path })));
    if (keys) return { said, replayed: this.with(beside, () => this.ask("replay", { keys })) };
    const rest = files.filter((file) => !saves.includes(file.path));
    if (rest.length === 0) return { said };

    const tops = [...new Set(rest.map((file) => file.path.split("/")[0]))];
    const isOne = recording !== null || tops.length === 1;
    const opened = {
      name: recording ?? (isOne ? tops[0] : `${tops[0]} and ${tops.length - 1} more`),
      path: recording ?? (isOne ? tops[0] : SEVERAL),
      files: recording ? beside : isOne ? rest : rest.map(({ path, blob }) => ({ path: `${SEVERAL}/${path}`, blob })),
    };
    this.open({ path: opened.path, options: {} }, opened.files);
    const size = opened.files.reduce((sum, file) => sum + file.blob.size, 0);
    const isKept = size <= MOST_KEPT_BYTES && (await this.keep(opened).catch(() => false));
    if (!isKept) said.push("These files could not be kept in the browser: after a reload, open them again.");
    return { said, link: `opened=${encodeURIComponent(opened.name)}` };
  }

  /** @param {Requests["takeDisk"][0]} fields */
  takeDisk({ file }) {
    this.dropped = [...this.dropped, file];
    mount(this.host, this.dropped);
    return this.ask("insert", { path: file.path });
  }

  /** @param {Wanted} wanted */
  download(wanted) {
    return { name: this.host.prepare(JSON.stringify(wanted)), bytes: this.host.content() };
  }

  async opened() {
    return (await this.kept()).map((it) => it.name);
  }

  /** @param {Requests["forget"][0]} fields */
  forget({ name }) {
    return transact("opened", "readwrite", (table) => result(table.delete(name)));
  }

  async link() {
    const turn = this.turn === undefined ? "" : `turn=${this.turn}&`;
    return `${turn}packed=${await pack(this.download({ file: "recording" }).bytes)}`;
  }
}
