//! What must hold of every feature, whatever the input.

mod bad_input;
mod clients_words;
mod encodings;
mod memos;
mod one_owner;
mod parity;
mod protocol;
mod repository;
mod safe_defaults;
mod server_is_current;
mod stored_files;
mod stress;
mod systems;
mod untrusted_repository;
mod whole_changes;
