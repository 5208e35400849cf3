import { createHash } from "node:crypto";
import { counted } from "../format.js";
import type { Net } from "../net/net.js";
import { SCRIPT, STYLE } from "./assets.js";
import { layerSection } from "./layer.js";
import { html, Markup } from "./markup.js";
import { pictureOf } from "./picture.js";
import { heldOutSentence, verdictSentence } from "./sentences.js";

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
    html`<figure>${pictureOf(net)}<figcaption class="quiet">The most important units, and as many of their
      children as fit. A solid line is a positive edge, and a dashed one is negative. Point at a unit to follow
      its edges, or click it to see them all.</figcaption></figure>`;
  yield html`<!doctype html>
    <html lang="en"><head><meta charset="utf-8">
    <meta http-equiv="Content-Security-Policy" content="${policy}">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <title>${title} · cofire</title><style>${new Markup(STYLE)}</style></head>
    <body><h1>${title}</h1>${report?.verdict && html`<p class="note"><b>${verdictSentence(report.verdict)}</b></p>`}
    <p class="quiet">${counted(units, "hidden unit")} in ${counted(layers.length, "layer")}, over
      ${counted(layers[0].nodes, "observed node")}${report && `, learned from ${counted(report.samples, "sample")}`}.
      ${topActive !== null && `Each sample has ${counted(topActive, "top unit")} on.`}</p>
    ${report?.heldOut && html`<p>${heldOutSentence(report.heldOut)}</p>`}${report?.notes.map((note) => html`<p class="note">${note}</p>`)}${picture}`
    .text;
  for (let index = layers.length - 1; index >= 0; index--) {
    for (const piece of layerSection(net, index)) yield piece.text;
  }
  yield `<script>${SCRIPT}</script></body></html>\n`;
}
