//! Maps the audited system: contract graph, labels, modules and bundles.
