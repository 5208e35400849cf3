import { createHash } from "node:crypto";
import { counted } from "../format.js";
import type { Net } from "../net/net.js";
import { changeSentences } from "./changes.js";
import { layerSection } from "./layer.js";
import { html, Markup } from "./markup.js";
import { pictureOf } from "./picture.js";
import { SCRIPT } from "./script.js";
import { heldOutSentence, verdictSentence } from "./sentences.js";
import { STYLE } from "./style.js";

const SEARCH = html`<search hidden>
  <input type="search" autocomplete="off" placeholder="Find a node or a unit" aria-label="Find a node or a unit">
  <select autocomplete="off" aria-label="What the units do to it"><option value="">on or off
  <option value="on">turned on<option value="off">turned off</select></search>
  <p class="partly quiet" hidden>Nothing has just that name, so names with a word that starts so are listed.</p>`;

function hashOf(source: string): string {
  return `'sha256-${createHash("sha256").update(source).digest("base64")}'`;
}

/** One self-contained HTML page about a net, in pieces. */
export function* pageOf(net: Net, title: string): Generator<string> {
  const { layers, report, topActive } = net;
  const policy = `default-src 'none'; style-src ${hashOf(STYLE)}; script-src ${hashOf(SCRIPT)}`;
  const units = layers.reduce((count, layer) => count + layer.units, 0);
  const picture =
    layers[layers.length - 1].units > 0 &&
    html`<figure><div class="wide">${pictureOf(net, "wide")}</div>
      <div class="narrow">${pictureOf({ ...net, layers: [layers[0]] }, "narrow")}</div><figcaption class="quiet">The most important units, and as many of their
      children as fit. A solid line is a positive edge, and a dashed one is negative. Point at a unit to follow
      its edges, or click it to see them all.</figcaption></figure>`;
  yield html`<!doctype html>
    <html lang="en"><head><meta charset="utf-8">
    <meta http-equiv="Content-Security-Policy" content="${policy}">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <title>${title} · cofire</title><style>${new Markup(STYLE)}</style></head>
    <body><h1>${title}</h1>${report?.verdict && html`<p class="note"><b>${verdictSentence(report.verdict)}</b></p>`}
    ${SEARCH}<div class="about">
    <p class="quiet">${counted(units, "hidden unit")} in ${counted(layers.length, "layer")}, over
      ${counted(layers[0].nodes, "observed node")}${report && `, learned from ${counted(report.samples, "sample")}`}.
      ${topActive !== null && `Each sample has ${counted(topActive, "top unit")} on.`}</p>
    ${report?.heldOut && html`<p>${heldOutSentence(report.heldOut)}</p>`}${report?.notes.map((note) => html`<p class="note">${note}</p>`)}${picture}${changeSentences(net).map((line) => html`<p>${line}</p>`)}</div>`
    .text;
  for (let index = layers.length - 1; index >= 0; index--) {
    for (const piece of layerSection(net, index)) yield piece.text;
  }
  yield `<script>${SCRIPT}</script></body></html>\n`;
}
