# Each dialect's template. A platform's current template comes before its older ones.
# Section names and scales are those of each platform's submission form.

- name: grimoire
  label: Grimoire
  platforms: [grimoire]
  frontmatter: true
  severities:
    - {name: Critical, severity: Critical}
    - {name: High, severity: High}
    - {name: Medium, severity: Medium}
    - {name: Low, severity: Low}
    - {name: Informational, severity: Informational}
  sections:
    - heading: Description
      role: description
      required: true
      purpose: The component, the flaw, what must hold for an attack, and the harm, in two to four paragraphs that need no other reading.
    - heading: Details
      role: details
      purpose: A walk through the code or the steps, for a mechanism that the Description cannot hold.
    - heading: Proof of Concept
      role: poc
      purpose: An `@path` from the root to the file that shows the flaw, or a plain note that there is none yet.
    - heading: Recommendation
      role: recommendation
      required: true
      purpose: What has to change, in a sentence or two. Leave the rewriting to the developers.
    - heading: References
      role: references
      purpose: Sources that a reader can check, numbered `[1]`, `[2]` and so on.

- name: generic
  label: Generic
  platforms: [generic]
  sections:
    - heading: Description
      role: description
      required: true
      purpose: Where the flaw is, and how it comes about.
    - heading: Impact
      role: impact
      purpose: Who is harmed, and how badly.
    - heading: Proof of Concept
      role: poc
      purpose: A test, or steps, that let a reader see the flaw happen.
    - heading: Recommendation
      role: recommendation
      required: true
      purpose: What has to change.

- name: sherlock
  label: Sherlock
  platforms: [sherlock]
  level: 3
  byline: true
  telltales: [Internal Pre-conditions, External Pre-conditions]
  severities: &sherlock
    - {name: High, severity: High}
    - {name: Medium, severity: Medium}
  sections: &sherlock-sections
    - heading: Summary
      role: summary
      required: true
      purpose: One sentence with the cause, the harm, the victim, the attacker and the way in.
    - heading: Root Cause
      role: root-cause
      required: true
      purpose: A link to the faulty lines and what is wrong with them, or the design choice at fault.
    - heading: Internal Pre-conditions
      role: preconditions
      required: true
      purpose: The states that this protocol must be in, numbered.
    - heading: External Pre-conditions
      role: preconditions
      required: true
      purpose: What must hold in other protocols or on the chain, numbered.
    - heading: Attack Path
      role: attack-path
      required: true
      purpose: Who calls what, in numbered steps, up to the loss.
    - heading: Impact
      role: impact
      required: true
      purpose: Who loses, about how much, and what the attacker gains or spends.
    - heading: PoC
      role: poc
      purpose: A test that runs the attack.
    - heading: Mitigation
      role: recommendation
      purpose: The change that removes the root cause.

- name: sherlock-legacy
  label: Sherlock
  platforms: [sherlock]
  byline: true
  telltales: [Code Snippet]
  severities: *sherlock
  sections:
    - heading: Summary
      role: summary
      required: true
      purpose: The flaw and its result, in a sentence or two.
    - heading: Vulnerability Detail
      role: description
      required: true
      purpose: How the flaw comes about, and how it is reached.
    - heading: Impact
      role: impact
      required: true
      purpose: Who loses, and about how much.
    - heading: Code Snippet
      role: location
      required: true
      purpose: Links to the faulty lines.
    - heading: Tool used
      role: tools
      purpose: How the flaw was found.
    - heading: Recommendation
      role: recommendation
      required: true
      purpose: The change that removes the flaw.

# A bounty has no form of its own, and each program sets its scale.
- name: sherlock
  label: Sherlock
  platforms: [sherlock-bounty]
  level: 3
  byline: true
  telltales: [Internal Pre-conditions, External Pre-conditions]
  sections: *sherlock-sections

- name: code4rena
  label: Code4rena
  platforms: [code4rena]
  telltales: [Finding description and impact, Recommended mitigation steps, Links to root cause, Links to affected code, Lines of code, Assessed type]
  severities:
    - {name: High, severity: High}
    - {name: Medium, severity: Medium}
    - {name: Low, severity: Low}
    - {name: QA, severity: Informational}
  sections:
    - heading: Finding description and impact
      role: description
      required: true
      purpose: The root cause, with links to its lines, and the most harm that can follow from it.
    - heading: Recommended mitigation steps
      role: recommendation
      required: true
      purpose: The change that removes the root cause.
    - heading: Proof of Concept
      role: poc
      purpose: A test, written against the contest's own suite, that shows the harm.

- name: cantina
  label: Cantina
  platforms: [cantina, cantina-bounty]
  telltales: [Finding Description, Impact Explanation, Likelihood Explanation]
  severities:
    - {name: Critical, severity: Critical}
    - {name: High, severity: High}
    - {name: Medium, severity: Medium}
    - {name: Low, severity: Low}
    - {name: Informational, severity: Informational}
    - {name: Gas, severity: Gas}
  sections:
    - heading: Summary
      role: summary
      required: true
      purpose: The flaw and its result, in a sentence or two.
    - heading: Finding Description
      role: description
      required: true
      purpose: Which guarantee breaks, and how an input travels to the faulty code.
    - heading: Impact Explanation
      role: impact
      required: true
      purpose: Why the impact is rated as it is.
    - heading: Likelihood Explanation
      role: likelihood
      required: true
      purpose: Who can trigger it, at what cost, and under which conditions.
    - heading: Proof of Concept
      role: poc
      purpose: A test that shows the harm.
    - heading: Recommendation
      role: recommendation
      required: true
      purpose: The change that removes the flaw.

- name: immunefi
  label: Immunefi
  platforms: [immunefi]
  telltales: [Brief/Intro, Impact Details]
  severities:
    - {name: Critical, severity: Critical}
    - {name: High, severity: High}
    - {name: Medium, severity: Medium}
    - {name: Low, severity: Low}
    - {name: Insight, severity: Informational}
  sections:
    - heading: Brief/Intro
      role: summary
      required: true
      purpose: One paragraph with the flaw and what it would do in production.
    - heading: Vulnerability Details
      role: description
      required: true
      purpose: The cause, and the path that reaches it.
    - heading: Impact Details
      role: impact
      required: true
      purpose: The loss, tied to the impact that you chose from the program's list.
    - heading: References
      role: references
      purpose: Links to the code and its documentation.
    - heading: Proof of Concept
      role: poc
      purpose: Code that runs on a local fork and shows the impact.

- name: codehawks
  label: CodeHawks
  platforms: [codehawks]
  telltales: [Tools Used]
  severities: &codehawks
    - {name: High, severity: High}
    - {name: Medium, severity: Medium}
    - {name: Low, severity: Low}
  sections:
    - heading: Summary
      role: summary
      required: true
      purpose: The flaw and its result, in a sentence or two.
    - heading: Vulnerability Details
      role: description
      required: true
      purpose: The faulty code, how it is reached, and a proof.
    - heading: Impact
      role: impact
      required: true
      purpose: Which funds or functions are at risk.
    - heading: Tools Used
      role: tools
      purpose: How the flaw was found.
    - heading: Recommended Mitigation
      role: recommendation
      required: true
      purpose: The change that removes the flaw.

- name: codehawks
  label: CodeHawks
  platforms: [codehawks]
  telltales: [Risk, Root + Impact]
  severities: *codehawks
  sections:
    - heading: Description
      role: description
      required: true
      purpose: What should happen and what happens instead, with `@>` on the faulty line.
    - heading: Risk
      role: likelihood
      required: true
      purpose: When it happens, under a bold Likelihood, and what it costs, under a bold Impact.
    - heading: Proof of Concept
      role: poc
      purpose: A test that shows the harm.
    - heading: Recommended Mitigation
      role: recommendation
      required: true
      purpose: The change that removes the flaw.

- name: hackenproof
  label: HackenProof
  platforms: [hackenproof, hackenproof-bounty]
  telltales: [Overview]
  severities:
    - {name: Critical, severity: Critical}
    - {name: High, severity: High}
    - {name: Medium, severity: Medium}
    - {name: Low, severity: Low}
    - {name: Informational, severity: Informational}
    - {name: Gas, severity: Gas}
  sections:
    - heading: Overview
      role: summary
      required: true
      purpose: The flaw and its result, in a sentence or two.
    - heading: Description
      role: description
      required: true
      purpose: The steps that reach the flaw, with the code at fault.
    - heading: POC
      role: poc
      required: true
      purpose: A test that runs the attack.
    - heading: Recommendation
      role: recommendation
      required: true
      purpose: The change that removes the flaw.
