//! The languages of which only the tokens are read. That is enough for names, snippets, tags and sizes.

use findings_text::paths;

use crate::{Basics, FileRole, Language, Syntax};

const SCRIPT: Syntax = Syntax { long_quotes: b"`", ..Syntax::LIKE_C };
const LIKE_RUST: Syntax =
    Syntax { nests_comments: true, quotes: b"\"", separator: "::", ..Syntax::LIKE_C };
const FUNC: Syntax =
    Syntax { line_comment: ";;", block_comment: ("{-", "-}"), quotes: b"\"", ..Syntax::LIKE_C };

pub(crate) static ALL: [Basics; 14] = [
    plain("typescript", &["ts", "tsx", "mts", "cts"], SCRIPT, "function"),
    plain("javascript", &["js", "jsx", "mjs", "cjs"], SCRIPT, "function"),
    plain("python", &["py"], Syntax::LIKE_PYTHON, "def"),
    plain("circom", &["circom"], Syntax::LIKE_C, "template"),
    plain("sway", &["sw"], LIKE_RUST, "fn"),
    plain("noir", &["nr"], LIKE_RUST, "fn"),
    plain("yul", &["yul"], Syntax::LIKE_C, "function"),
    plain("huff", &["huff"], Syntax::LIKE_C, "macro"),
    plain("func", &["fc"], FUNC, ""),
    plain("tact", &["tact"], Syntax::LIKE_C, "fun"),
    plain("protobuf", &["proto"], Syntax::LIKE_C, "rpc"),
    plain("c", &["c", "h"], Syntax::LIKE_C, ""),
    plain("cpp", &["cpp", "cc", "hpp"], Syntax::LIKE_C, ""),
    plain("java", &["java"], Syntax::LIKE_C, ""),
];

const fn plain(
    name: &'static str,
    extensions: &'static [&'static str],
    syntax: Syntax,
    function_keyword: &'static str,
) -> Basics {
    Basics { name, extensions, syntax, function_keyword, names: None }
}

impl Language for Basics {
    fn basics(&self) -> &Basics {
        self
    }

    fn role_of(&self, name: &str) -> Option<FileRole> {
        let mut words = paths::file_name(name).split(['.', '_']);
        words.any(|it| matches!(it, "test" | "spec" | "conftest")).then_some(FileRole::Test)
    }
}
