//! From a PoC to the arguments that run it.

use std::path::{Path, PathBuf};

use findings_code::solidity::is_solidity;
use findings_text::{Text, paths};
use findings_workspace::Workspace;

use crate::{Assembled, Framework, Layout, Needs, Poc, Project};

/// The file, in a folder of ours, through which forge finds the PoC.
const ENTRY: &str = ".findings/tests/Poc.sol";

/// How to run one PoC, or all of a project's tests. The program is the framework's own, which the
/// caller finds.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Plan {
    pub framework: Framework,
    /// The folder to run in.
    pub folder: PathBuf,
    /// The PoC, from `folder` where it lies under it. It is empty for all the tests.
    pub file: String,
    pub arguments: Vec<String>,
    pub environment: Vec<(&'static str, String)>,
    /// What only our own run needs: results in JSON, and no filter from the project's settings.
    pub own_arguments: Vec<String>,
    /// The tests that count; `None` for all that are run.
    pub(crate) tests: Option<Vec<String>>,
    /// The text of the PoC's file.
    pub(crate) text: Text,
}

impl Plan {
    /// The plan for all the tests of `project`, in the root or the copy of it at `base`.
    pub fn of_project(project: &Project, base: &Path) -> Self {
        let mut plan =
            Self::bare(project.framework, paths::normalize(&base.join(project.folder())));
        plan.own_arguments
            .extend((plan.framework == Framework::Foundry).then(|| "--json".to_owned()));
        plan
    }

    /// The same for `poc`; else why there is none, and the remedy. A pasted PoC has been `assembled`.
    pub fn new(
        ws: &Workspace,
        project: &Project,
        poc: &Poc,
        assembled: Option<&Assembled>,
        base: &Path,
    ) -> Result<Self, String> {
        let name = assembled.map_or(&poc.name, |it| &it.name);
        let tests = poc.own_tests(ws);
        if tests.as_ref().is_some_and(Vec::is_empty) {
            return Err(format!(
                "{name} has no test of its own, and inherited ones do not count; start the function's name with `test`"
            ));
        }
        let saved = || ws.file(name).map(|file| file.text.clone()).unwrap_or_default();
        let text = assembled.map_or_else(saved, |it| Text::new(&*it.text));
        let mut plan = Self {
            file: path_from(project, base, name),
            tests,
            text,
            ..Self::of_project(project, base)
        };
        plan.choose(assembled.and_then(|it| it.contract.as_deref()));
        Ok(plan)
    }

    pub(crate) fn bare(framework: Framework, folder: PathBuf) -> Self {
        let (mut arguments, mut environment) = (vec!["test".to_owned()], Vec::new());
        match framework {
            Framework::Foundry => {}
            Framework::Hardhat => {
                environment.push(("HARDHAT_DISABLE_TELEMETRY", "true".to_owned()))
            }
            Framework::Ape => {
                // pytest cuts its reasons to the width of the terminal.
                environment.push(("COLUMNS", "500".to_owned()));
                arguments.extend(["-rA", "--tb=short"].map(str::to_owned));
            }
        }
        let (file, own_arguments, text) = Default::default();
        Self { framework, folder, file, arguments, environment, own_arguments, tests: None, text }
    }

    /// Adds what a run in the copy at `base` needs, to the plan and to that copy's `layout`.
    ///
    /// forge drops its cache whenever its test folder is another. So that is always the same one, with a
    /// file that imports the PoC.
    pub fn settle_in(
        &mut self,
        ws: &Workspace,
        project: &Project,
        needs: &Needs,
        base: &Path,
        layout: &mut Layout,
    ) {
        if self.framework != Framework::Foundry {
            return;
        }
        // Two runs are to differ by the code alone: not by chance, nor by the inputs that once failed.
        let inside = |name: &str| base.join(name).display().to_string();
        self.environment.extend([
            ("FOUNDRY_FUZZ_FAILURE_PERSIST_DIR", inside(".findings/fuzz")),
            ("FOUNDRY_INVARIANT_FAILURE_PERSIST_DIR", inside(".findings/invariant")),
        ]);
        let has_seed = project.config_text(ws).contains("seed");
        self.environment.extend((!has_seed).then(|| ("FOUNDRY_FUZZ_SEED", "1".to_owned())));

        let can_import = |path: &String| {
            path.bytes().all(|it| (b' '..=b'~').contains(&it) && !b"\"'\\".contains(&it))
        };
        let Some(folder) = self
            .environment
            .iter_mut()
            .find(|it| it.0 == "FOUNDRY_TEST")
            .filter(|it| can_import(&it.1))
        else {
            return;
        };
        folder.1 = inside(paths::parent(ENTRY));
        let importing = |path: &str, rest: &str| {
            let path = path.trim_start_matches("./");
            Text::new(format!(
                "// SPDX-License-Identifier: UNLICENSED\npragma solidity >=0.4.0;\nimport \"{path}\";\n{rest}"
            ))
        };
        layout.put(ENTRY, importing(&self.file, ""));
        // Beside the PoC, forge builds only the contracts of its sources, each in a version of its own.
        let sources = project.source_folder(ws);
        let named = needs.by_name.iter().filter(|name| paths::under(&sources, name).is_none());
        for (number, path) in
            named.map(|name| path_from(project, base, name)).filter(can_import).enumerate()
        {
            let name = format!("FindingsEntry{number}");
            layout.put(
                &format!("{sources}/{name}.sol"),
                importing(&path, &format!("contract {name} {{}}\n")),
            );
        }
    }

    /// Whether `path`, as the framework prints it, is the PoC.
    pub(crate) fn is_file(&self, path: &str) -> bool {
        let absolute = |path: &str| paths::normalize(&self.folder.join(Path::new(path)));
        self.file.is_empty() || absolute(path) == absolute(&self.file)
    }

    /// Adds what runs its tests of the file, or all of them.
    fn choose(&mut self, contract: Option<&str>) {
        let Self { file, arguments, environment, tests, .. } = self;
        let tests = tests.as_deref();
        let any = tests.map(|tests| match tests {
            [only] => regex::escape(only),
            _ => {
                format!("({})", Vec::from_iter(tests.iter().map(|it| regex::escape(it))).join("|"))
            }
        });
        match self.framework {
            Framework::Foundry => {
                // With the file as the test folder, a broken test beside it cannot spoil the run.
                environment.push(("FOUNDRY_TEST", file.clone()));
                arguments.extend([
                    "-vv".to_owned(),
                    format!("--match-path=**/{}", literal_glob(paths::file_name(file))),
                ]);
                // The pattern is matched against the signature.
                arguments.extend(any.map(|any| format!(r"--match-test=^{any}\(")));
                arguments.extend(
                    contract.map(|name| format!("--match-contract=^{}$", regex::escape(name))),
                );
                let unfiltered = [
                    "--json",
                    "--no-match-test=^$",
                    "--no-match-contract=^$",
                    "--no-match-path=/none/",
                ];
                let own = unfiltered
                    .into_iter()
                    .chain(contract.is_none().then_some("--match-contract=."));
                self.own_arguments = own.map(str::to_owned).collect();
            }
            Framework::Hardhat => {
                arguments.push(file.clone());
                let end = if is_solidity(&*file) { r"\(" } else { "$" };
                arguments.extend(
                    any.into_iter()
                        .flat_map(|any| ["--grep".to_owned(), format!("(^| ){any}{end}")]),
                );
            }
            Framework::Ape => {
                let test = tests.and_then(<[_]>::first).map(|test| format!("::{test}"));
                arguments.insert(1, format!("{file}{}", test.unwrap_or_default()));
            }
        }
    }
}

/// The file of that name as the framework is told of it, in the root or the copy at `base`.
fn path_from(project: &Project, base: &Path, name: &str) -> String {
    match paths::under(project.folder(), name) {
        // A file's name must not be taken for an option.
        Some(rest) if rest.starts_with('-') => format!("./{rest}"),
        Some(rest) => rest.to_owned(),
        None => base.join(name).display().to_string(),
    }
}

fn literal_glob(name: &str) -> String {
    name.chars()
        .map(|c| if "?*[]{}".contains(c) { format!("[{c}]") } else { c.to_string() })
        .collect()
}

#[cfg(test)]
mod tests {
    use findings_workspace::testing::Fixture;

    use super::*;
    use crate::pocs;

    fn plans(files: &str, fields: &str, references: &str) -> Vec<Result<Plan, String>> {
        let fixture = Fixture::new(&format!(
            "{files}--- findings/a.md\n---\ntitle: A\n{fields}---\n## Proof of Concept\n{references}\n"
        ));
        let (ws, (file, finding)) = (fixture.workspace(), fixture.finding());
        pocs(&ws, file, finding)
            .iter()
            .map(|poc| {
                Plan::new(&ws, &Project::of(&ws, poc, &poc.name, &[])?, poc, None, ws.root())
            })
            .collect()
    }

    #[test]
    fn a_named_test_is_matched_whole() {
        let plans = plans(
            "--- app/foundry.toml\n--- app/test/A.t.sol\n",
            "poc_test: test_a()\n",
            "@app/test/A.t.sol",
        );
        let plan = plans[0].as_ref().unwrap();
        assert_eq!(
            plan.arguments,
            ["test", "-vv", "--match-path=**/A.t.sol", r"--match-test=^test_a\("]
        );
        assert_eq!(plan.environment, [("FOUNDRY_TEST", "test/A.t.sol".to_owned())]);
        assert!(plan.folder.ends_with("app"));
    }

    #[test]
    fn a_helper_beside_a_test_is_not_run() {
        let files = "--- foundry.toml\n--- t/Thief.sol\ncontract Thief {}\n--- t/A.t.sol\nfunction test_a() {}\n";
        let files: Vec<_> = plans(files, "", "@t/Thief.sol\n@t/A.t.sol")
            .into_iter()
            .map(|plan| plan.unwrap().file)
            .collect();
        assert_eq!(files, ["t/A.t.sol"]);
    }

    #[test]
    fn what_no_framework_runs_has_a_reason() {
        assert!(
            plans("--- p/run.sh\n", "", "@p/run.sh")[0]
                .as_ref()
                .unwrap_err()
                .contains("run it yourself")
        );
        assert!(
            plans("--- p/A.t.sol\n", "", "@p/A.t.sol")[0]
                .as_ref()
                .unwrap_err()
                .contains("no foundry.toml")
        );
    }

    #[test]
    fn an_inherited_test_is_not_the_pocs() {
        let files = "--- foundry.toml\n--- t/A.t.sol\ncontract A is JarTest { function exploit() public {} }\n";
        assert!(
            plans(files, "", "@t/A.t.sol")[0].as_ref().unwrap_err().contains("no test of its own")
        );
    }

    #[test]
    fn ape_is_found_in_a_python_project_and_brownie_is_refused() {
        let plan = |files: &str| {
            plans(&format!("{files}--- tests/test_a.py\n"), "", "@tests/test_a.py").remove(0)
        };
        assert_eq!(plan("--- pyproject.toml\n[tool.ape]\n").unwrap().framework, Framework::Ape);
        assert!(plan("--- pyproject.toml\n[tool.ruff]\n").is_err());
        assert!(plan("--- brownie-config.yaml\n").unwrap_err().contains("Brownie is not run"));
    }

    #[test]
    fn a_name_is_never_a_pattern() {
        assert_eq!(literal_glob("[H-1]*.sol"), "[[]H-1[]][*].sol");
    }
}
