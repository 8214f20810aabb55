// The vendored build defines a global.
declare const Plot: typeof import("@observablehq/plot");
