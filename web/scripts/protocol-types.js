// Writes the protocol's TypeScript types, from its JSON Schemas.

import { mkdir, readFile, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { compile } from "json-schema-to-typescript";

/** @typedef {Record<string, any>} Schema */
/** @typedef {(file: string, key: string) => string} NameOf */

const PAGE_ONLY = ["workbench.json", "table.json"];
// The envelope is the client's own business, and the plain names are taken by the DOM's types.
const ENVELOPE = ["request", "response"];
/** @type {Record<string, string>} */
const RENAMED = { error: "ErrorObject", text: "FileText", rules: "RulesSource", encounter: "EncounterSource" };

/**
 * Writes protocol.ts, and workbench.ts, which adds to its `Methods`. The package's types hold only the first.
 * @param {string} schemas The folder that holds the schemas.
 * @param {string} out
 */
export async function writeProtocolTypes(schemas, out) {
  const read = async (/** @type {string} */ name) => JSON.parse(await readFile(join(schemas, name), "utf8"));
  const events = await read("events.json");
  /** @type {string[]} */
  const kinds = events.allOf.map((/** @type {Schema} */ each) => each.if.properties.event.const);
  /** @type {NameOf} */
  const nameOf = (file, key) => {
    if (file === "events.json" && kinds.includes(key)) return pascalCase(`${key} event`);
    return (file === "protocol.json" && RENAMED[key]) || pascalCase(key);
  };

  /** @type {Schema} */
  const eventParts = { event_base: { type: "object", required: events.required, properties: events.properties } };
  for (const [key, schema] of Object.entries(events.$defs)) {
    const properties = { event: { const: key }, ...schema.properties };
    const required = ["event", ...(schema.required ?? [])];
    eventParts[key] = kinds.includes(key) ? { ...schema, $ref: "#/$defs/event_base", required, properties } : schema;
  }
  eventParts.fight_event = { anyOf: kinds.map((kind) => ({ $ref: `#/$defs/${kind}` })) };

  const protocol = (await read("protocol.json")).$defs;
  await writeIfChanged(join(out, "protocol.ts"), [
    ...(await declareAll(eventParts, "events.json", nameOf)),
    ...(await declareAll(protocol, "protocol.json", nameOf)),
    `export ${methodsIn(protocol)}`,
  ]);

  const [workbench, table] = [(await read("workbench.json")).$defs, (await read("table.json")).$defs];
  /** @type {NameOf} */
  const qualified = (file, key) => (PAGE_ONLY.includes(file) ? "" : "protocol.") + nameOf(file, key);
  await writeIfChanged(join(out, "workbench.ts"), [
    'import type * as protocol from "./protocol.js";\n',
    ...(await declareAll(workbench, "workbench.json", qualified)),
    ...(await declareAll(table, "table.json", qualified)),
    `export ${methodsIn({ ...workbench, ...table }).replace("Methods", "WorkbenchMethods")}`,
    'declare module "./protocol.js" {\n  interface Methods extends WorkbenchMethods {}\n}\n',
  ]);
}

/** @type {(parts: Schema, file: string, nameOf: NameOf) => Promise<string[]>} */
function declareAll(parts, file, nameOf) {
  const wanted = Object.entries(parts).filter(([key]) => !ENVELOPE.includes(key));
  return Promise.all(wanted.map(([key, schema]) => declare(nameOf(file, key), schema, file, nameOf)));
}

/** @param {Schema} parts */
function methodsIn(parts) {
  const methods = Object.keys(parts).flatMap((key) => key.match(/^.*(?=\.result$)/) ?? []);
  const lines = methods.map(
    (method) => `  "${method}": { params: ${pascalCase(method)}Params; result: ${pascalCase(method)}Result };\n`,
  );
  return `interface Methods {\n${lines.join("")}}\n`;
}

/**
 * Another build may be reading the file.
 * @param {string} path
 * @param {string[]} declarations
 */
async function writeIfChanged(path, declarations) {
  const text = ["// Generated from the JSON Schemas.\n", ...declarations].join("\n");
  await mkdir(dirname(path), { recursive: true });
  if (text !== (await readFile(path, "utf8").catch(() => ""))) await writeFile(path, text);
}

/**
 * One named type. Its references become names, since the generator would make a numbered copy for each.
 * @param {string} name
 * @param {Schema} whole
 * @param {string} file
 * @param {NameOf} nameOf
 */
function declare(name, whole, file, nameOf) {
  /** @param {string} reference */
  function typeAt(reference) {
    const [target, pointer] = reference.split("#");
    if (!pointer) return target === "events.json" ? nameOf(target, "fight_event") : "Record<string, unknown>";
    const [, , key = "", ...steps] = pointer.split("/");
    const indexes = steps.map((step) => (step === "properties" ? "" : step === "items" ? "[number]" : `["${step}"]`));
    return nameOf(target || file, key) + indexes.join("");
  }

  /** @type {(schema: Schema | boolean) => Schema | boolean} */
  function convert(schema) {
    if (typeof schema === "boolean") return schema;
    const { $ref, description, if: condition, then, ...rest } = schema;
    if (rest.additionalProperties === false && !Object.keys(rest.properties ?? {}).length)
      return { description, tsType: "Record<string, never>" };
    if ($ref && !rest.properties) return { description, tsType: typeAt($ref) };
    if ($ref) return { description, allOf: [{ tsType: typeAt($ref) }, convert(rest)] };
    if (then && Array.isArray(rest.type)) {
      // The generator does not read `if`. One that tests only the type leaves no other value of that type.
      const types = rest.type.filter((type) => type !== condition.type || Object.keys(condition).length > 1);
      return { description, anyOf: [then, ...types.map((type) => ({ type }))].map(convert) };
    }
    // An object that lists its fields is closed, so that a misspelt one is caught. One that does not may hold anything.
    if ([rest.type].flat().includes("object")) rest.additionalProperties ??= !rest.properties;
    const required = Object.fromEntries((rest.required ?? []).map((/** @type {string} */ key) => [key, {}]));
    const properties = Object.entries({ ...required, ...rest.properties }).map(([key, each]) => [key, convert(each)]);
    if (properties.length) rest.properties = Object.fromEntries(properties);
    for (const key of ["items", "additionalProperties"]) if (key in rest) rest[key] = convert(rest[key]);
    for (const key of ["anyOf", "oneOf", "allOf"]) if (key in rest) rest[key] = rest[key].map(convert);
    return Object.keys(rest).length ? { description, ...rest } : { description, tsType: "unknown" };
  }

  const options = { bannerComment: "", additionalProperties: false, ignoreMinAndMaxItems: true, format: false };
  return compile({ .../** @type {Schema} */ (convert(whole)), title: name }, name, options);
}

/** @param {string} key */
function pascalCase(key) {
  return key.replace(/(?:^|[._ ])(\w)/g, (_, letter) => letter.toUpperCase());
}
