//! An immutable snapshot of an audit: findings, settings, code and history.
