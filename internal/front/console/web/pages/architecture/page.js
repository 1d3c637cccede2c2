import { page } from "../../ui/page.js";
import { empty } from "../../ui/parts.js";

export function view() {
  return page(
    "Architecture",
    {},
    empty("architecture", "No model yet", "Write the record from the code, and the diagram appears here.", "abumi init"),
  );
}
