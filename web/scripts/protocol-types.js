// Writes the protocol's TypeScript types, from its JSON Schemas.

import { mkdir, readFile, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { compile } from "json-schema-to-typescript";

/** @typedef {Record<string, any>} Schema */

// The envelope is the client's own business, and the plain names are taken by the DOM's types.
const ENVELOPE = ["request", "response"];
/** @type {Record<string, string>} */
const RENAMED = { error: "ErrorObject", text: "FileText", rules: "RulesSource", encounter: "EncounterSource" };

/**
 * @param {string} schemas The folder that holds protocol.json and events.json.
 * @param {string} path
 */
export async function writeProtocolTypes(schemas, path) {
  const read = async (/** @type {string} */ name) => JSON.parse(await readFile(join(schemas, name), "utf8"));
  const [protocol, events] = [await read("protocol.json"), await read("events.json")];
  const kinds = events.allOf.map((/** @type {Schema} */ each) => each.if.properties.event.const);
  const nameOf = (/** @type {string} */ file, /** @type {string} */ key) =>
    file === "events.json" && kinds.includes(key) ? pascalCase(`${key} event`) : (RENAMED[key] ?? pascalCase(key));

  const common = { type: "object", required: events.required, properties: events.properties };
  const declarations = [await declare("EventBase", common, "events.json", nameOf)];
  for (const [key, schema] of Object.entries(events.$defs)) {
    const properties = { event: { const: key }, ...schema.properties };
    const event = {
      ...schema,
      $ref: "#/$defs/event_base",
      required: ["event", ...(schema.required ?? [])],
      properties,
    };
    declarations.push(
      await declare(nameOf("events.json", key), kinds.includes(key) ? event : schema, "events.json", nameOf),
    );
  }
  const parts = Object.entries(protocol.$defs).filter(([key]) => !ENVELOPE.includes(key));
  for (const [key, schema] of parts) declarations.push(await declare(nameOf("", key), schema, "protocol.json", nameOf));

  const methods = parts.flatMap(([key]) => key.match(/^.*(?=\.result$)/) ?? []);
  const signatures = methods.map(
    (method) => `  "${method}": { params: ${pascalCase(method)}Params; result: ${pascalCase(method)}Result };`,
  );
  await mkdir(dirname(path), { recursive: true });
  const text = [
    "// Generated from protocol.json and events.json.\n",
    ...declarations,
    `export type FightEvent = ${kinds.map((/** @type {string} */ kind) => nameOf("events.json", kind)).join(" | ")};\n`,
    `export interface Methods {\n${signatures.join("\n")}\n}\n`,
  ].join("\n");
  // Another build may be reading the file, so it is left alone if it is right.
  if (text !== (await readFile(path, "utf8").catch(() => ""))) await writeFile(path, text);
}

/**
 * One named type. Its references become names, since the generator would make a numbered copy for each.
 * @param {string} name
 * @param {Schema} whole
 * @param {string} file
 * @param {(file: string, key: string) => string} nameOf
 */
function declare(name, whole, file, nameOf) {
  /** @param {string} reference */
  function typeAt(reference) {
    const [target, pointer] = reference.split("#");
    if (!pointer) return target === "events.json" ? "FightEvent" : "Record<string, unknown>";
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
