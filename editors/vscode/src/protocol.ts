// What the server adds to LSP. docs/protocol.md describes it.

import type { Location } from "vscode-languageclient/node";

/** The one object that a command takes. */
export type Argument = Record<string, unknown>;

/** The result of `findings.list`. */
export interface Listing {
  findings: Row[];
  platform: string | null;
  commit?: string | null;
  isSetUp?: boolean;
}

export interface Row {
  location: Location;
  name: string;
  id: string | null;
  title: string | null;
  severity: string | null;
  status: string;
  draft: boolean;
  errors: number;
  warnings: number;
}

/** The result of any other command. */
export interface Reply {
  ask?: Question;
  message?: string;
  copy?: string;
  done?: string;
  warnings?: string[];
  page?: Page;
  locations?: Locations;
  beside?: Location[];
  opened?: string | null;
  snippet?: string;
  save?: string[];
  /** The findings that were dismissed. */
  close?: string[];
  offer?: { label: string; command: string; argument: Argument };
  /** For a command that was given a `format`. */
  output?: string;
  status?: number;
  error?: string;
}

/** How a PoC, or the proof of its fix, last went. `status` is that of the command, and null if no result holds. */
export interface LastResult {
  status: number | null;
  message: string;
}

export interface Question {
  argument: string;
  prompt: string;
  /** A lone choice of `true` asks for consent. */
  choices: { value: string | true; label: string; detail?: string }[];
  optional: boolean;
  file: "open" | "save" | null;
}

export interface Page {
  title: string;
  html?: string;
  live: boolean;
  view: { body: string; mentions: [string, number][] };
  targets: ({ location: Location } | { command: string; argument: Argument })[];
}

export interface Locations {
  title: string;
  items: Listed[];
}

export interface Listed {
  label: string;
  detail: string | null;
  location: Location;
  /** Of a PoC. It has a `proof` if its finding recommends a diff. */
  result?: { run: LastResult; proof: LastResult | null };
}

/** An entry of the result of `findings/reviewedLines`. Lines count from 0. */
export interface LineRun {
  first: number;
  last: number;
}

/** An entry of the result of `findings/citedLines`. */
export interface CitedLines extends LineRun {
  severity: string | null;
}
