// Writes fields into the module's row.
import { SlideboxError } from "../error.js";
import type { Name } from "../types.js";
import { giveParts, packGiven } from "./columns.js";
import { bytesOf, type Instance } from "./instance.js";
import {
  bad,
  type Fields,
  findField,
  isMap,
  isName,
  misfit,
  notInRow,
  printable,
  suggest,
  within,
} from "./refusals.js";
import type { Address, Field, Method } from "./tables.js";

export const OF_CALL = ["world", "hash", "deadline_ms"];
const NOT_SHARED = [...OF_CALL, "outputs", "rows", "columns"];
const NOT_OWN = ["id"];
const NO_OBJECT = -1;
const REF_BODY = 1;

function isWhole(value: unknown, low: number, pastHigh: number): value is number {
  return Number.isInteger(value) && (value as number) >= low && (value as number) < pastHigh;
}

function sameBytes(a: Uint8Array, b: Uint8Array): boolean {
  return a.length === b.length && a.every((byte, i) => byte === b[i]);
}

export class FieldWriter {
  constructor(
    private readonly instance: Instance,
    private readonly layerNames: readonly Name[],
  ) {}

  /** Writes the fields that are present: those beside a batch's rows, or else a row's own. */
  writeAll(method: Method, values: Fields, shared: boolean): void {
    const { at } = this.instance;
    for (const name of Object.keys(values)) {
      if (values[name] == null || (shared ? NOT_SHARED : NOT_OWN).includes(name)) continue;
      const index = findField(method, name);
      const field = method.fields[index]!;
      if (!shared && field.beside) throw notInRow(name);
      this[field.type](
        field,
        values[name],
        (field.beside ? at.beside : at.row) + field.offset,
        index,
      );
      this.instance.add(at.written, index);
    }
  }

  // A method for each type of field.

  number({ name }: Field, value: unknown, address: Address): void {
    if (typeof value !== "number") throw misfit(name, value, "a number");
    this.#writeNumber(address, value);
  }

  vector({ name }: Pick<Field, "name">, value: unknown, address: Address): void {
    this.#writeNumbers(name, value, address, 3, "an array of 3 numbers");
  }

  quaternion({ name }: Field, value: unknown, address: Address): void {
    this.#writeNumbers(name, value, address, 4, "an array of 4 numbers: x, y, z, w");
  }

  bool({ name }: Field, value: unknown, address: Address): void {
    if (typeof value !== "boolean") throw misfit(name, value, "true or false");
    this.instance.view.setUint8(address, Number(value));
  }

  ref({ name }: Field, value: unknown, address: Address): void {
    if (!isWhole(value, -1, 2 ** 32)) throw misfit(name, value, "a body's index");
    const isNone = (value | 0) === -1;
    this.instance.view.setUint32(address, isNone ? 0 : REF_BODY, true);
    this.instance.view.setUint32(address + 4, isNone ? 0 : value, true);
  }

  object(field: Field, value: unknown, address: Address): void {
    const object = this.#findObject(field, value);
    this.instance.view.setUint32(address, object, true);
  }

  choice({ name, choices = [], aliases }: Field, value: unknown, address: Address): void {
    if (!isName(value)) throw misfit(name, value, "text");
    const text = printable(value);
    const choice = choices.findIndex((each) => each === text || aliases?.[each] === text);
    if (choice < 0) throw bad(`${name} cannot be "${text}"${suggest(choices)}`);
    this.instance.view.setUint32(address, choice, true);
  }

  seed({ name }: Field, value: unknown, address: Address): void {
    if (!isWhole(value, 0, 2 ** 64)) throw misfit(name, value, "a whole number from 0 to 2^64 - 1");
    this.instance.view.setBigUint64(address, BigInt(value), true);
  }

  mask({ name }: Field, value: unknown, address: Address): void {
    this.instance.view.setUint32(address, ~this.#findLayers(name, value), true);
  }

  layers({ name }: Field, value: unknown, address: Address): void {
    if (Array.isArray(value) && value.length === 0) {
      throw bad(`${name} is empty; it must name at least one layer`);
    }
    this.instance.view.setUint32(address, this.#findLayers(name, value), true);
  }

  off(field: Field, value: unknown, _: Address, index: number): void {
    if (!Array.isArray(value)) throw misfit(field.name, value, "an array of objects' names");
    const { exports } = this.instance;
    const fits = value.length <= field.most!;
    exports.start_off();
    if (fits) for (const item of value) this.#addOff(item);
    exports.take_list(index, exports.list_room(index), fits ? exports.off_count() : value.length);
  }

  legs(field: Field, value: unknown, _: Address, index: number): void {
    if (!Array.isArray(value)) throw misfit(field.name, value, "an array of vectors");
    this.#writeList(field, index, this.instance.exports.list_room(index), value, (item, at, i) =>
      this.vector({ name: `${field.name}[${i}]` }, item, at),
    );
  }

  maps(field: Field, value: unknown, _: Address, index: number): void {
    const { instance } = this;
    if (!field.counter && isMap(value)) return this.#takeColumns(field, value, index);
    if (!Array.isArray(value)) {
      throw misfit(
        field.name,
        value,
        `an array of maps${field.counter ? "" : ", or a map of bin"}`,
      );
    }
    const room = field.counter
      ? instance.exports.list_room(index)
      : this.#borrow(field, value.length);
    instance.exports.load_items(index, room, Math.min(value.length, field.most!), 0);
    this.#writeList(field, index, room, value, (item, at, i) => {
      if (!isMap(item)) throw bad(`${field.name}[${i}] must be a map`);
      within(`${field.name}[${i}]`, () => this.#writeItem(field, index, item, at));
    });
  }

  /** A list that is too long keeps its length, for the core to refuse. */
  #writeList(
    field: Field,
    index: number,
    room: Address,
    items: unknown[],
    write: (item: unknown, at: Address, i: number) => void,
  ): void {
    for (let i = 0; i < Math.min(items.length, field.most!); i++) {
      write(items[i], room + field.bytes * i, i);
    }
    this.instance.exports.take_list(index, room, items.length);
  }

  #writeItem(list: Field, index: number, item: Fields, at: Address): void {
    let given = 0;
    for (const name of Object.keys(item).filter((key) => item[key] != null)) {
      const part = findField(list, name);
      const field = list.fields![part]!;
      this[field.type](field, item[name], at + field.offset, part);
      given |= 1 << part;
    }
    this.instance.check(this.instance.exports.check_item(index, given, at));
  }

  #takeColumns(list: Field, value: Fields, index: number): void {
    const columns = packGiven(list.name, value);
    const [first] = Object.keys(columns).map((name) => list.fields![findField(list, name)]!);
    const count = first ? Math.floor(columns[first.name]!.byteLength / first.bytes) : 0;
    const given = giveParts(this.instance, list, index, columns, "", count);
    const room = this.#borrow(list, count);
    this.instance.exports.load_items(index, room, count, given);
    this.instance.exports.take_list(index, room, count);
  }

  /** Makes room for a list that is given beside the rows. */
  #borrow({ name, most, bytes }: Field, count: number): Address {
    if (count <= most!) return this.instance.borrow(count * bytes);
    throw new SlideboxError("too_large", `${name} has ${count} items; the limit is ${most}`);
  }

  // The network client sends -0 as the integer 0, and the same call must give the same bits here.
  #writeNumber(address: Address, number: number): void {
    this.instance.view.setFloat64(address, number + 0, true);
  }

  #writeNumbers(
    name: string,
    value: unknown,
    address: Address,
    count: number,
    wanted: string,
  ): void {
    if (!Array.isArray(value) || value.length !== count) throw misfit(name, value, wanted);
    for (let i = 0; i < count; i++) {
      const number: unknown = value[i];
      if (typeof number !== "number") throw bad(`${name} must hold nothing but numbers`);
      this.#writeNumber(address + 8 * i, number);
    }
  }

  #findLayers(field: string, value: unknown): number {
    if (isWhole(value, -(2 ** 32), 2 ** 32)) return value;
    if (!Array.isArray(value)) {
      throw misfit(field, value, "an integer of 32 bits, or an array of layers' names");
    }
    let bits = 0;
    for (const layer of value) bits |= 1 << this.#findLayer(field, layer);
    return bits;
  }

  #findLayer(field: string, name: unknown): number {
    if (!isName(name)) throw bad(`${field} must hold nothing but layers' names`);
    const bit = this.layerNames.findIndex((layer) => sameBytes(bytesOf(layer), bytesOf(name)));
    if (bit >= 0) return bit;
    throw bad(
      `${field} lists "${printable(name)}", which is not a layer; info lists those that there are`,
    );
  }

  #addOff(item: unknown): void {
    const { instance } = this;
    let reason: Address;
    if (isName(item)) {
      const bytes = bytesOf(item);
      reason = instance.exports.add_off(instance.copy(bytes), bytes.length);
    } else if (isWhole(item, 0, 2 ** 32)) {
      reason = instance.exports.add_off(0, item);
    } else {
      throw misfit("off's item", item, "an object's name or number");
    }
    if (reason === 0) return;
    const name = isName(item) ? printable(item) : "a number";
    throw bad(`off lists "${name}", ${printable(instance.name(reason))}`);
  }

  #findObject(field: Field, name: unknown): number {
    if (isWhole(name, 0, 2 ** 32)) return name;
    if (!isName(name)) throw misfit(field.name, name, "an object's name or number");
    const bytes = bytesOf(name);
    const address = this.instance.copy(bytes);
    const object = this.instance.exports.find_object(address, bytes.length);
    if (object !== NO_OBJECT) return object;
    throw bad(`${field.name} is "${printable(name)}", which is not an object in this world`);
  }
}
