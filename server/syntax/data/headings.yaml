# What headings mean, besides those of the templates. Letter case, plurals, numbering, emoji,
# punctuation and anything in parentheses play no part.
#
# `names` are whole headings. `words` decide a short heading that is no known name, such as
# "Coded PoC for the second path"; the first role here with a word in the heading wins.

- role: recommendation
  names: [Recommendation, Mitigation, Remediation, Fix, Solution, Suggestion, Patch, How to fix,
    Mitigation steps, Recommended mitigation, Recommended fix, Suggested fix, Proposed fix,
    Possible fix, Proposed solution, Suggested mitigation, Recommended solution, Remediation steps,
    Recommended remediation, Recommended action, Recommended change, Remediations to consider]
  words: [recommendation, recommended, recommend, mitigation, remediation, fix]
- role: poc
  names: [PoC, Proof of Concept, Proof of Code, Coded PoC, Proof, Test, Test case, Reproduction,
    Steps to reproduce, Reproduction steps, Validation steps, Link to Proof of Concept, Exploit code]
  words: [poc, proof, reproduce]
- role: root-cause
  names: [Root cause, Cause, Root cause analysis]
  words: [cause]
- role: preconditions
  names: [Preconditions, Prerequisites, Conditions, Assumptions, Requirements]
  words: [precondition, prerequisite]
- role: attack-path
  names: [Attack path, Attack scenario, Attack vector, Attack steps, Attack flow, Attack, Exploit,
    Exploit scenario, Exploitation, Exploitation scenario, Steps to exploit, Exploit steps, Scenario,
    Example scenario, Vulnerability path]
- role: impact
  names: [Impact, Impact assessment, Impact analysis, Security impact, Potential impact, Consequences]
  words: [impact]
- role: likelihood
  names: [Likelihood, Probability, Difficulty, Risk breakdown, Risk assessment]
  words: [likelihood]
- role: location
  names: [Location, Lines of code, LoC, Affected code, Affected files, Affected lines, Path, File,
    Affected contracts, Affected functions, Code location, Code reference, Context, Target, Instances,
    Links to affected code, Links to root cause, Relevant GitHub links, Vulnerable code, Original code]
  words: [snippet, affected]
- role: tools
  names: [Tools, Tools used]
- role: references
  names: [References, Links, Relevant links, Resources, Sources, Further reading, See also]
- role: summary
  names: [Summary, Overview, Brief, Intro, Synopsis, Brief description, TL;DR]
  words: [summary]
- role: description
  names: [Description, Vulnerability, Issue, Bug, Problem, Finding, Bug description,
    Issue description, Vulnerability description, Detailed description, Issue details]
  words: [description]
- role: details
  names: [Details, Technical details, Analysis, Technical analysis, Explanation]
  words: [detail]
- role: discussion
  names: [Discussion, Status, Resolution, Response, Team response, Client response, Update, Review,
    Developer response, Fix review, Mitigation review, Comments, Found by, Assessed type]
