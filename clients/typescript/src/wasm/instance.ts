// One instance of the module that clients/wasm builds: its exports, and its memory.
import { SlideboxError } from "../error.js";
import type { Name } from "../types.js";
import binary from "./binary.js";
import type { Address, Addresses } from "./tables.js";

export const Status = { ok: 0, badRequest: 1 } as const;
const CODES = ["ok", "bad_request", "bad_level", "out_of_memory"];

// prettier-ignore
type Export =
  | "_initialize" | "malloc" | "free" | "message" | "open_baked" | "open_mesh" | "tell_mesh"
  | "tell_info" | "tell_world" | "tell_addresses" | "object_name" | "find_object" | "start"
  | "list_room" | "take_list" | "load_items" | "check_item" | "share" | "want_rows" | "start_row"
  | "run_row" | "output_name" | "give_column" | "want_columns" | "run_columns" | "column_name"
  | "give_part" | "hand_down" | "list_usual_parts" | "start_colliding" | "collide" | "start_off"
  | "add_off" | "off_count";
type Exports = Record<Export, (...args: number[]) => number> & { memory: { buffer: ArrayBuffer } };

const MAX_MEMORY_BYTES = 2 ** 31;
// The C library's snprintf links these, and has no cause to call them.
const badFile = () => 8;
const NO_FILES = { fd_close: badFile, fd_seek: badFile, fd_write: badFile };
const decoder = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });
const encoder = new TextEncoder();
let compiled: Promise<WebAssembly.Module> | undefined;

export function bytesOf(name: Name): Uint8Array {
  return typeof name === "string" ? encoder.encode(name) : name;
}

export class Instance {
  exports!: Exports;
  at!: Addresses;
  #bytes = new Uint8Array();
  #view = new DataView(this.#bytes.buffer);
  #borrowed: Address[] = [];
  /** The object and the arrays that the module is filling, outermost first. */
  #open: object[] = [];
  readonly #names = new Map<Address, string>();

  static async create(): Promise<Instance> {
    compiled ??= WebAssembly.compile(Uint8Array.from(atob(binary), (byte) => byte.charCodeAt(0)));
    const instance = new Instance();
    const { exports } = await WebAssembly.instantiate(await compiled, {
      host: instance.#host(),
      wasi_snapshot_preview1: NO_FILES,
    });
    instance.exports = exports as unknown as Exports;
    instance.exports._initialize();
    instance.at = instance.ask(instance.exports.tell_addresses);
    return instance;
  }

  /** Memory that grows leaves its old views empty, so do not keep this or `view` across a call. */
  get bytes(): Uint8Array {
    if (this.#bytes.length === 0) this.#renewViews();
    return this.#bytes;
  }

  get view(): DataView {
    if (this.#bytes.length === 0) this.#renewViews();
    return this.#view;
  }

  word(address: Address): number {
    return this.view.getUint32(address, true);
  }

  /** Tells whether an sb_set, which has a bit for each field or output, holds this one. */
  has(set: Address, index: number): boolean {
    return (this.bytes[set + (index >> 3)]! & (1 << (index & 7))) !== 0;
  }

  add(set: Address, index: number): void {
    this.bytes[set + (index >> 3)]! |= 1 << (index & 7);
  }

  /** Throws the module's error, unless the status is OK. */
  check(status: number): void {
    if (status !== Status.ok) throw new SlideboxError(CODES[status]!, this.message());
  }

  message(): string {
    return new TextDecoder().decode(this.#untilZero(this.exports.message()));
  }

  /** Reads text that lasts as long as the instance. */
  name(address: Address): Name {
    let name = this.#names.get(address);
    if (name !== undefined) return name;
    const bytes = this.#untilZero(address);
    try {
      name = decoder.decode(bytes);
    } catch {
      return bytes.slice();
    }
    this.#names.set(address, name);
    return name;
  }

  /** Reads the names that an export gives for 0, 1 and so on. */
  names(nameAt: (number: number) => Address): Name[] {
    const names: Name[] = [];
    for (let address; (address = nameAt(names.length));) names.push(this.name(address));
    return names;
  }

  /** Gives the object that an export builds through the host's functions. */
  ask<T>(tell: () => unknown): T {
    const answer = {};
    this.#open = [answer];
    tell();
    return answer as T;
  }

  /** Runs `work`, and then frees all that it has borrowed. */
  lending<T>(work: () => T): T {
    try {
      return work();
    } finally {
      for (const address of this.#borrowed.splice(0)) this.exports.free(address);
    }
  }

  borrow(size: number): Address {
    const address = size < MAX_MEMORY_BYTES ? this.exports.malloc(Math.max(size, 1)) : 0;
    if (!address) throw new SlideboxError("out_of_memory", `there is no room for ${size} bytes`);
    this.#borrowed.push(address);
    return address;
  }

  /** Borrows a copy of an array. */
  copy({ buffer, byteOffset, byteLength }: ArrayBufferView): Address {
    const address = this.borrow(byteLength);
    this.bytes.set(new Uint8Array(buffer, byteOffset, byteLength), address);
    return address;
  }

  #renewViews(): void {
    this.#bytes = new Uint8Array(this.exports.memory.buffer);
    this.#view = new DataView(this.exports.memory.buffer);
  }

  #untilZero(address: Address): Uint8Array {
    return this.bytes.subarray(address, this.bytes.indexOf(0, address));
  }

  // The imports of clients/wasm/instance.h.
  #host(): WebAssembly.ModuleImports {
    const add = <T>(key: Address, value: T): T => {
      const into = this.#open.at(-1)!;
      if (Array.isArray(into)) into.push(value);
      else Reflect.set(into, this.name(key) as string, value);
      return value;
    };
    return {
      open_array: (key: Address) => this.#open.push(add(key, [])),
      open_object: (key: Address) => this.#open.push(add(key, {})),
      close: () => this.#open.pop(),
      number: add,
      address: add,
      text: (key: Address, text: Address) => text && add(key, this.name(text)),
    };
  }
}
