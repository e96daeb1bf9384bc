// What wasm-bindgen makes of web/src/bindings.rs.

declare const wasm_bindgen: {
  (source: { module_or_path: BufferSource }): Promise<unknown>;
  Host: new () => Host;
};

interface Host {
  mount(listing: string): void;
  ask(request: string): string;
  prepare(wanted: string): string;
  content(): Uint8Array<ArrayBuffer>;
  advance(): string;
  picture(): Uint8Array<ArrayBuffer> | undefined;
  sound(): Float32Array<ArrayBuffer>;
}

/** A row of the table `saves`. What was removed stays as a row with no bytes, so that other tabs hear of it. */
interface Kept {
  name: string;
  bytes: Uint8Array | null;
  written: number;
  /** Greater for each write to the table, by any tab. */
  revision: number;
}
