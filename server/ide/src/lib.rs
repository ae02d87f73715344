//! Editor features, free of any protocol type.
