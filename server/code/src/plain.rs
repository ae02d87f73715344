//! The languages of which only the tokens are read. That is enough for names, snippets, tags and sizes.

use findings_text::paths;

use crate::{FileRole, Language, Syntax};

/// Its name, its extensions, its syntax, and the word that starts a function.
pub(crate) struct Plain(&'static str, &'static [&'static str], &'static Syntax, &'static str);

const SCRIPT: Syntax = Syntax { long_quotes: b"`", ..Syntax::LIKE_C };
const LIKE_RUST: Syntax =
    Syntax { nests_comments: true, quotes: b"\"", separator: "::", ..Syntax::LIKE_C };
const FUNC: Syntax =
    Syntax { line_comment: ";;", block_comment: ("{-", "-}"), quotes: b"\"", ..Syntax::LIKE_C };

pub(crate) static ALL: [Plain; 14] = [
    Plain("typescript", &["ts", "tsx", "mts", "cts"], &SCRIPT, "function"),
    Plain("javascript", &["js", "jsx", "mjs", "cjs"], &SCRIPT, "function"),
    Plain("python", &["py"], &Syntax::LIKE_PYTHON, "def"),
    Plain("circom", &["circom"], &Syntax::LIKE_C, "template"),
    Plain("sway", &["sw"], &LIKE_RUST, "fn"),
    Plain("noir", &["nr"], &LIKE_RUST, "fn"),
    Plain("yul", &["yul"], &Syntax::LIKE_C, "function"),
    Plain("huff", &["huff"], &Syntax::LIKE_C, "macro"),
    Plain("func", &["fc"], &FUNC, ""),
    Plain("tact", &["tact"], &Syntax::LIKE_C, "fun"),
    Plain("protobuf", &["proto"], &Syntax::LIKE_C, "rpc"),
    Plain("c", &["c", "h"], &Syntax::LIKE_C, ""),
    Plain("cpp", &["cpp", "cc", "hpp"], &Syntax::LIKE_C, ""),
    Plain("java", &["java"], &Syntax::LIKE_C, ""),
];

impl Language for Plain {
    fn name(&self) -> &'static str {
        self.0
    }

    fn extensions(&self) -> &'static [&'static str] {
        self.1
    }

    fn syntax(&self) -> &'static Syntax {
        self.2
    }

    fn function_keyword(&self) -> &'static str {
        self.3
    }

    fn role_of(&self, name: &str) -> Option<FileRole> {
        let mut words = paths::file_name(name).split(['.', '_']);
        words.any(|it| matches!(it, "test" | "spec" | "conftest")).then_some(FileRole::Test)
    }
}
