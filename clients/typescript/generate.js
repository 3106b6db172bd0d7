// Writes the types and the methods that follow from the OpenAPI document.
// Usage: node generate.js DOCUMENT FOLDER

import { mkdir, readFile, writeFile } from "node:fs/promises";
import openapiTS, { astToString } from "openapi-typescript";

/**
 * @typedef {import("openapi-typescript").SchemaObject} Schema
 * @typedef {Record<string, { schema: { $ref?: string } }>} Content
 * @typedef {{ in: string, name: string, required?: boolean, description?: string,
 *   schema: Schema & { pattern?: string } }} Parameter
 * @typedef {{ operationId: string, summary: string, description: string, security: object[],
 *   parameters?: Parameter[], requestBody?: { required?: boolean, content: Content },
 *   responses: Record<string, { content?: Content, "x-codes"?: string[] }> }} Operation
 */

const NOTICE = "// Generated from the OpenAPI document by `make clients`. Do not edit.\n\n";
// These send or receive something other than one JSON value, so client.ts has their methods.
const WRITTEN_BY_HAND = ["stream", "upload_file"];
const RESERVED_WORDS = new Map([["case", "caseId"]]);

const [documentPath = "", folder = ""] = process.argv.slice(2);
/** @type {{ paths: Record<string, Record<string, Operation>>, components: { schemas: Record<string, Schema> } }} */
const document = JSON.parse(await readFile(documentPath, "utf8"));
const operations = Object.entries(document.paths).flatMap(([path, methods]) =>
  Object.entries(methods).map(([verb, operation]) => ({
    ...operation,
    path,
    verb: verb.toUpperCase(),
  })),
);

/** @param {string} name */
function camelCase(name) {
  return name.toLowerCase().replace(/[-_](.)/g, (_, letter) => letter.toUpperCase());
}

/** @param {Operation} operation */
function parametersType({ operationId }) {
  return camelCase(`_${operationId}_parameters`);
}

/** @param {Content | undefined} content */
function schemaName(content) {
  return content?.["application/json"]?.schema.$ref?.split("/").at(-1);
}

/** @param {string | undefined} name */
function fieldsOf(name) {
  const schema = name ? document.components.schemas[name] : undefined;
  return Object.keys((schema && "properties" in schema && schema.properties) || {});
}

/**
 * The query parameters and headers that a caller sets. The body has precedence over the query.
 * @param {Operation} operation
 */
function optionsOf({ parameters = [], requestBody }) {
  const setElsewhere = ["Feedsite-Account", "Last-Event-ID"];
  setElsewhere.push(...fieldsOf(schemaName(requestBody?.content)));
  return parameters
    .filter((parameter) => parameter.in !== "path" && !setElsewhere.includes(parameter.name))
    .map((parameter) => ({
      ...parameter,
      option: parameter.in === "header" ? camelCase(parameter.name) : parameter.name,
    }));
}

/**
 * @param {Operation} operation
 * @returns {Schema}
 */
function parametersSchema(operation) {
  const options = optionsOf(operation);
  return {
    type: "object",
    required: options.filter(({ required }) => required).map(({ option }) => option),
    properties: Object.fromEntries(
      options.map(({ option, schema, description }) => [option, { ...schema, description }]),
    ),
  };
}

/** @param {Operation} operation */
function resultOf({ responses }) {
  const content = Object.entries(responses).find(([status]) => status < "300")?.[1].content;
  const name = schemaName(content);
  if (!content) return { type: "Promise<void>", reader: "nothing" };
  if ("text/plain" in content) return { type: "Promise<string>", reader: "text" };
  if (!name) return { type: "Promise<Response>", reader: "response" };
  if (fieldsOf(name).includes("next")) return { type: `Paged<api.${name}>`, reader: "pages" };
  return { type: `Promise<api.${name}>`, reader: "json" };
}

/** @param {(typeof operations)[number]} operation */
function method(operation) {
  const { verb, path, parameters = [], requestBody } = operation;
  const signature = [];
  const template = path.replace(/\{(\w+)\}/g, (_, name) => {
    const variable = RESERVED_WORDS.get(name) ?? name;
    const parameter = parameters.find((each) => each.in === "path" && each.name === name);
    const isPost = parameter?.schema.pattern?.includes("ext:");
    const encoder = isPost ? "postSegment" : name === "tag" ? "tagSegment" : "segment";
    signature.push(`${variable}: string`);
    return `\${${encoder}(${variable})}`;
  });

  const options = optionsOf(operation);
  const body = schemaName(requestBody?.content);
  const types = [body, options.length && parametersType(operation)].filter(Boolean);
  const isRequired = requestBody?.required || options.some(({ required }) => required);
  const optionsType = [...types.map((name) => `api.${name}`), "CallOptions"].join(" & ");
  signature.push(`options${isRequired ? "" : "?"}: ${optionsType}`);

  const query = options.filter((each) => each.in === "query").map(({ name }) => name);
  const headers = options
    .filter((each) => each.in === "header")
    .map(({ option, name }) => `${option}: "${name}"`);
  const call = [
    `method: "${verb}"`,
    `path: () => \`${template}\``,
    query.length && `query: ${JSON.stringify(query).replaceAll(",", ", ")}`,
    headers.length && `headers: { ${headers.join(", ")} }`,
    body && "hasBody: true",
    !operation.security.length && "isPublic: true",
  ].filter(Boolean);

  const { type, reader } = resultOf(operation);
  const comment = [`${operation.summary}.`, operation.description, `\`${verb} ${path}\``];
  const lines = comment.filter(Boolean).join("\n\n").split("\n");
  return `
  /**
${lines.map((line) => `   * ${line}`.trimEnd()).join("\n")}
   */
  ${camelCase(operation.operationId)}(${signature.join(", ")}): ${type} {
    return this.caller.${reader}({ ${call.join(", ")} }, options);
  }
`;
}

function methods() {
  const generated = operations.filter(({ operationId }) => !WRITTEN_BY_HAND.includes(operationId));
  return `import type { Caller, CallOptions } from "../calls.js";
import { postSegment, segment, tagSegment } from "../ids.js";
import type { Paged } from "../pages.js";
import type * as api from "./types.js";

/** One method for each operation of the API. */
export abstract class Operations {
  protected abstract readonly caller: Caller;
${generated.map(method).join("")}}
`;
}

async function types() {
  // A field that may be null has its description on its first choice, where editors do not show it.
  const schemas = JSON.parse(JSON.stringify(document.components.schemas), (_, value) =>
    value?.anyOf ? { description: value.anyOf[0].description, ...value } : value,
  );
  for (const operation of operations.filter((each) => optionsOf(each).length)) {
    schemas[parametersType(operation)] = parametersSchema(operation);
  }
  const codes = operations.flatMap(({ responses }) =>
    Object.values(responses).flatMap((response) => response["x-codes"] ?? []),
  );
  schemas.ApiErrorCode = { type: "string", enum: [...new Set(codes)].sort() };
  const ast = await openapiTS(
    { openapi: "3.1.0", info: { title: "feedsite", version: "1" }, components: { schemas } },
    { defaultNonNullable: false, rootTypes: true, rootTypesNoSchemaPrefix: true },
  );
  return astToString(ast);
}

await mkdir(folder, { recursive: true });
await writeFile(`${folder}/types.ts`, NOTICE + (await types()));
await writeFile(`${folder}/operations.ts`, NOTICE + methods());
