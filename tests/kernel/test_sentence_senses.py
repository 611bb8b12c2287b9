"""Words and forms that mutants of the sentence rule could misread unseen. Model-written: + is true, and - is false."""

import pytest

import reason
from tests.kernel.sentence_cases import ALL, BEFORE, EU, FILES, NOW, US

MORE_FILES = {
    "runners.csv": "name,age,duration,finished\nAda,40,61,2026-03-01 10:01\nBen,30,75,2026-03-01 10:05\n"
    "Cal,25,90,2026-03-01 10:09\n",
    "weather.csv": "day,temperature_c,rain_mm,water_litres\n2026-01-05,4,12,30\n2026-01-06,9,0,20\n2026-01-07,1,3,10\n",
}
ADA, BEN = (f'only(r.{{0}} for r in runners if r.name == "{name}")' for name in ("Ada", "Ben"))
PAID = 'count(r for r in sales if r.status == "paid")'

CASES = f"""
{ADA.format("age")} > {BEN.format("age")}
+ Ada is older than Ben.
+ Ben is younger than Ada.
- Ada is younger than Ben.
- Ben is older than Ada.
- Ada is as old as Ben.

{ADA.format("duration")} < {BEN.format("duration")}
+ Ada was faster than Ben in duration.
+ Ben was slower than Ada in duration.
- Ben was faster than Ada in duration.
- Ada was slower than Ben in duration.
- Ada was faster than any other runner in duration.

{ADA.format("finished")} < {BEN.format("finished")}
+ Ada finished earlier than Ben.
- Ada finished later than Ben.

min(runners, key=lambda r: r.duration).name == "Ada"
+ Ada was the fastest in duration.
+ Ada was faster than any other runner in duration.
- Ada was the slowest in duration.
- Ada was the oldest.
- Ada was the second fastest in duration.

sorted(runners, key=lambda r: r.duration)[1].name == "Ben"
+ Ben was the second fastest in duration.
- Ben was the fastest in duration.
- Ben was the third fastest in duration.
- Ben was the second slowest in duration.

max(runners, key=lambda r: r.age).name == "Ada"
+ Ada is the oldest.
- Ada is the youngest.

max(r.temperature_c for r in weather) == 9
+ The warmest temperature was 9 °C.
- The coldest temperature was 9 °C.
- The warmest temperature was 9 °F.

max(r.rain_mm for r in weather) == 12
+ The wettest day had 12 mm of rain.
- The driest day had 12 mm of rain.
- The wettest day had 12 cm of rain.

sum(r.water_litres for r in weather) == 60
+ Water came to 60 litres.
- Water came to 60 ml.
- Water came to 60 litres a day.

sum(r.energy_kwh for r in meters) == 70
+ Energy came to 70 kWh.
+ Energy came to 70,000 Wh.
- Energy came to 70 Wh.
- Energy came to 70 kW.

{PAID} / len(sales) > 0.6
+ Most orders were paid.
+ Two thirds of orders were paid.
+ About two-thirds of orders were paid.
- A third of orders were paid.
- Three quarters of orders were paid.
- Half of orders were paid.
- One in three orders was paid.
- Few orders were paid.
- All orders were paid.

{PAID} == 4
+ Four orders were paid.
+ 4 of the 6 orders were paid.
- 4 of the 7 orders were paid.
- Dozens of orders were paid.
- Four orders were paid, among hundreds of orders.
- Four orders were unpaid.
- Four orders were not paid.
- Four unshipped orders were paid.
- Four orders were paid for students.

{EU} / {US} == 1.5
+ EU revenue was 1.5 times the US revenue.
- US revenue was 1.5 times the EU revenue.
- EU revenue was double the US revenue.
- EU revenue was twice as high as US revenue.
- EU revenue was half that of the US.

{EU} > {US}
+ EU revenue was higher than US revenue.
- EU revenue was not higher than US revenue.
- EU revenue was the same as US revenue.
- EU revenue was higher than any other region.
- EU revenue was higher than APAC revenue.

{EU} >= {EU}
- EU revenue was higher than EU revenue.

{EU} == 270
+ EU revenue was 270+.
+ EU revenue was less than 300.
+ EU revenue was nearly 275.
- EU revenue was less than 270.
- EU revenue was other than 270.
- EU revenue was .270.
- EU revenue was 270 percentage points.
- EU revenue was 270 a month.
- EU revenue was 270 a quarter.
- EU revenue was up 270.
- EU revenue was above US revenue at 270.
- EU revenue was 270 on Saturday.
- EU revenue was 270, and the team resigned.
- The mean EU revenue was 270.

{NOW} - {BEFORE} == 250
+ Revenue rose by $250 million from 2024 to 2025.
+ Revenue was up $250 million in 2025.
- Revenue fell by $250 million from 2024 to 2025.
- Revenue rose by $250 million from 2023 to 2025.
- Revenue was $250 million in 2025.
- Revenue rose to $250 million in 2025.
- Revenue rose by $250 million in 2024.
- Revenue changed by -$250 million in 2025.

{NOW} / {BEFORE} - 1 == 0.25
+ Revenue grew 25% in 2025.
- Revenue grew 25 percentage points in 2025.
- Revenue in 2025 was 25% of revenue in 2024.
- Revenue grew 25% month over month.

-{EU} == -270
- EU revenue was -270.
- EU revenue was a loss of 270.

{EU} * -1 == -270
- EU revenue was -270.

0 - {EU} == -270
- EU revenue was -270.

abs(cell(income, "Net income (loss)", "2025")) == 16.6
+ The net loss was 16.6 million in 2025.
- Net income was 16.6 million in 2025.

round(mean(r.revenue for r in sales)) == 83
+ Mean revenue was 83.
- Median revenue was 83.
- Total revenue was 83.

sum(r.revenue for r in sales if r.region != "EU") == 230
+ Revenue outside the EU was 230.
- EU revenue was 230.
- Revenue was 230.

sum(r.revenue for r in sales if not r.region == "EU") == 230
+ Revenue outside the EU was 230.
- EU revenue was 230.

sum(r.revenue for r in sales[:2]) == 200
- Total revenue was 200.

sum(r.revenue for r in sales if r.units > 10) == 230
+ Orders of more than 10 units had revenue of 230.
- Orders of fewer than 10 units had revenue of 230.
- Orders of 10 units had revenue of 230.

{ALL} * 2 == 1000
- Total revenue was 1000.

{ALL} == 500
+ Revenue in FY2026 was 500.
- Revenue in FY25 was 500.
- Revenue in 2026Q1 was 500.
"""
BLOCKS = [block.splitlines() for block in CASES.strip().split("\n\n")]


@pytest.fixture(scope="module")
def evidence(tmp_path_factory):
    folder = tmp_path_factory.mktemp("senses")
    for name, text in (FILES | MORE_FILES).items():
        (folder / name).write_text(text)
    return reason.load(files=list(FILES | MORE_FILES), root=folder)


def wrongly_judged(evidence, check, *lines):
    candidate = [check, *({"statement": line[2:], "check": check} for line in lines)]
    bare, *claims = reason.check(evidence=evidence, candidate=candidate).claims
    assert bare.state == "supported", check
    return [line for line, claim in zip(lines, claims, strict=True) if (claim.state == "supported") != (line[0] == "+")]


def test_true_sentences_are_supported_and_false_ones_are_not(evidence):
    assert [line for block in BLOCKS for line in wrongly_judged(evidence, *block)] == []


def test_a_sentence_is_not_judged_by_its_beginning_alone(evidence):
    assert not wrongly_judged(evidence, f"{EU} == 270", f"- EU revenue was 270{'.' * 2_000} and US revenue was 9.")
