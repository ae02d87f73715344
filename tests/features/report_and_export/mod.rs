//! `report`, `export` and `import`, through the real binary.

mod browser;
mod carrying;
mod forms;
mod rendering;
mod report;
mod shape;
mod word;
mod words;
