/*
 * An HTTP service on the loopback interface: node examples/service.js net.npz [port]
 *
 *   POST /suggest  a JSON list of the names that are on  →  { "cells": […], "unknown": […] }
 *   POST /encode   the same                              →  { "units": […], "warnings": […] }
 *   POST /learn    baskets, one sample a line            →  a model file
 */

import { createServer } from "node:http";
import { buffer } from "node:stream/consumers";
import { CofireError, createEngine, explain, learn, loadNet, readSamples, saveNet, suggest } from "cofire";

const MAX_BODY_BYTES = 2 ** 26;
const STATUS = { BAD_INPUT: 400, BAD_OPTION: 400, TOO_LARGE: 413, WORKER_FAILED: 500, ENGINE_CLOSED: 503 };

const [modelPath, port = "8080"] = process.argv.slice(2);
const engine = createEngine({ maxMemory: 2 ** 30 });
const net = await loadNet(modelPath);

function basketOf(body) {
  const names = JSON.parse(body);
  if (Array.isArray(names) && names.every((name) => typeof name === "string")) return names;
  throw new CofireError("BAD_INPUT", "expected a JSON list of names");
}

const routes = {
  "POST /suggest": (body, run) => suggest(net, basketOf(body), run),

  async "POST /encode"(body, run) {
    const warnings = [];
    const onWarning = (message) => warnings.push(message);
    const { units } = await explain(net, basketOf(body), { ...run, onWarning, layer: net.layers.length - 1 });
    return { units: units.map(({ unit }) => unit), warnings };
  },

  async "POST /learn"(body, run) {
    const samples = await readSamples(body, { ...run, layout: "baskets" });
    return saveNet((await learn(samples, run)).net);
  },
};

function send(response, status, value) {
  const binary = value instanceof Uint8Array;
  response.writeHead(status, { "content-type": binary ? "application/octet-stream" : "application/json" });
  response.end(binary ? value : JSON.stringify(value));
}

const server = createServer(async (request, response) => {
  const route = routes[`${request.method} ${request.url}`];
  if (route === undefined) return send(response, 404, { error: `use ${Object.keys(routes).join(" or ")}` });
  if (!(Number(request.headers["content-length"]) <= MAX_BODY_BYTES)) {
    return send(response, 413, { error: `the body needs a Content-Length of at most ${MAX_BODY_BYTES}` });
  }
  // A client that leaves takes its work with it.
  const controller = new AbortController();
  response.on("close", () => controller.abort());
  try {
    send(response, 200, await route(await buffer(request), { engine, signal: controller.signal }));
  } catch (error) {
    const status = error instanceof SyntaxError ? 400 : (STATUS[error.code] ?? 500);
    send(response, status, { error: error.message, code: error.code });
  }
});

server.listen(Number(port), "127.0.0.1", () => console.log(`http://127.0.0.1:${server.address().port}`));
