//! The receipt of small findings about one contract.

mod claims;
mod code;
mod lines;
mod names;

use findings_workspace::testing::Fixture;

use crate::{Kind, ReceiptRow, Status, receipt};

/// `deposit` is at 12-15, `withdraw` at 17-23 and `sweep` at 25-27.
const CODE: &str = r#"--- src/Till.sol
contract Till {
    address public owner;
    mapping(address => uint256) public bal;
    uint256 public total;

    modifier onlyOwner() {
        require(msg.sender == owner, "no");
        _;
    }
    modifier whenOpen() { require(total > 0); _; }

    function deposit() external payable whenOpen {
        bal[msg.sender] += msg.value;
        total += msg.value;
    }

    function withdraw(uint256 amt) external nonReentrant {
        require(bal[msg.sender] >= amt, "low");
        payable(msg.sender).transfer(amt);
        bal[msg.sender] -= amt;
        total -= amt;
        emit Paid(msg.sender, amt);
    }

    function sweep(address to) external onlyOwner {
        payable(to).transfer(address(this).balance);
    }
    /*
    uint256 legacyReserve = computeReserve(total);
    settleReserve(legacyReserve, owner);
    */
}
--- src/Gate.sol
contract Gate {
    function link() public view returns (uint256) {
        return 1;
    }
}
"#;

/// Each entry of that kind for a finding whose description is `text`, with what it covers.
fn entries(kind: Kind, text: &str) -> Vec<(String, ReceiptRow)> {
    entries_with("", kind, text)
}

fn entries_with(files: &str, kind: Kind, text: &str) -> Vec<(String, ReceiptRow)> {
    let fixture = Fixture::new(&format!(
        "{CODE}{files}--- findings/a.md\n# Funds are lost\n\n## Description\n\n{text}\n"
    ));
    let ws = fixture.workspace();
    let (file, finding) = fixture.finding();
    let all: Vec<ReceiptRow> = receipt(&ws, file, finding).entries().collect();
    let own = all.into_iter().filter(|entry| entry.kind == kind);
    own.map(|entry| (finding.slice(entry.span).to_owned(), entry)).collect()
}

/// Why each wrong entry of that kind is.
fn wrong(kind: Kind, text: &str) -> Vec<String> {
    let all = entries(kind, text).into_iter().map(|(_, entry)| entry);
    all.filter(|it| it.status == Status::Wrong).map(|it| it.reason.into_owned()).collect()
}

#[track_caller]
fn assert_wrong(kind: Kind, text: &str, reason: &str) {
    let said = wrong(kind, text);
    assert!(matches!(&said[..], [only] if only.contains(reason)), "{text}: {said:?}");
}

#[track_caller]
fn assert_quiet(kind: Kind, texts: &[&str]) {
    let said = texts.iter().map(|text| (text, wrong(kind, text)));
    let said: Vec<_> = said.filter(|(_, said)| !said.is_empty()).collect();
    assert!(said.is_empty(), "{said:#?}");
}

#[test]
fn a_rule_that_is_switched_off_leaves_its_reference_unchecked() {
    let settings = "--- findings.toml\n[rules]\ninvalid-line-range = \"off\"\n";
    let [(_, entry)] = &entries_with(settings, Kind::Citation, "See Till.sol:900.")[..] else {
        panic!()
    };
    assert_eq!(entry.status, Status::Unchecked);
    assert!(entry.reason.contains("switched off"), "{entry:?}");
}
