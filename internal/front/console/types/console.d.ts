// The types that every module of the console shares.

type Input<Name extends keyof Operations> = Operations[Name]["input"];
type Output<Name extends keyof Operations> = Operations[Name]["output"];

type Scope = "read" | "write" | "review" | "admin";
type Topic = "sessions" | "memory" | "changes" | "alerts" | "questions" | "runs" | "traces" | "record";
type Tone = "plain" | "accent" | "good" | "warn" | "bad" | "info";
type Query = Record<string, string | number | undefined>;

/** Attributes, and listeners as `onclick` and the like. A listener redraws once it has run. */
type Props = {
  key?: string | number;
  class?: string | Array<string | false | undefined>;
  style?: Record<string, string | number | undefined>;
  /** Runs once the element is in the document. A function that it returns runs when the element leaves. */
  mount?(element: Element): unknown;
  onkeydown?(event: KeyboardEvent): unknown;
  onclick?(event: MouseEvent): unknown;
  oninput?(event: Event & { target: HTMLInputElement }): unknown;
  onchange?(event: Event & { target: HTMLInputElement }): unknown;
  onsubmit?(event: SubmitEvent & { target: HTMLFormElement }): unknown;
  [attribute: string]: unknown;
};

interface Tag {
  name: string;
  props: Props;
  children: View[];
}

/** What is drawn. A string is always text. */
type View = Tag | string | number | false | null | undefined | View[];

interface Route {
  page: string;
  /** The segments after the page's name, decoded. */
  path: string[];
  query: URLSearchParams;
}

interface Reading<Data> {
  data?: Data;
  error?: Error;
  /** What is shown, if anything, answers an earlier question. */
  loading: boolean;
}
