// What the server adds to LSP. docs/protocol.md describes it.

import type { Location } from "vscode-languageclient/node";

/** The result of `findings.list`. */
export interface Listing {
  findings: Row[];
  platform: string | null;
}

export interface Row {
  location: Location;
  name: string;
  id: string | null;
  title: string | null;
  severity: string | null;
  errors: number;
  warnings: number;
}

/** The result of any other command. */
export interface Reply {
  ask?: Question;
  message?: string;
  copy?: string;
  page?: Page;
  locations?: Locations;
}

export interface Question {
  argument: string;
  prompt: string;
  choices: { value: string; label: string }[];
}

export interface Page {
  title: string;
  markdown: string;
  html?: string;
}

export interface Locations {
  title: string;
  items: { label: string; detail: string | null; location: Location }[];
}
