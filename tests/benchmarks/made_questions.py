"""Write 12 model-invented files and 60 questions about them into the folder that is named."""

import csv
import json
import random
import sys
from collections import Counter, defaultdict
from datetime import date, datetime, timedelta
from pathlib import Path
from statistics import mean, median

R = random.Random(2207)
NONE = "unanswerable"


def pick(**weights):
    return R.choices(list(weights), list(weights.values()))[0].replace("_", " ")


def gap(value, chance=0.015):
    return "" if R.random() < chance else value


def days(start, span, count):
    return sorted(str(start + timedelta(days=R.randrange(span))) for _ in range(count))


def where(rows, **match):
    return [r for r in rows if all(r[k] == v for k, v in match.items())]


def values(rows, column):
    return [r[column] for r in rows if r[column] != ""]


def group(rows, key, column, combine):
    parts = defaultdict(list)
    for r in rows:
        parts[r[key]].append(r)
    return {k: combine(values(v, column)) for k, v in parts.items()}


def top(scores):
    first, second = sorted(scores, key=scores.get, reverse=True)[:2]
    assert scores[first] != scores[second], "tied ranking"
    return str(first)


def write_csv(path, rows):
    with path.open("w", newline="", encoding="utf-8") as handle:
        csv.writer(handle).writerows(rows)


def write_table(path, rows):
    write_csv(path, [list(rows[0])] + [list(r.values()) for r in rows])


def nursery_orders(path):
    prices = {"Shrubs": 24.5, "Fruit trees": 58, "Bulbs": 6.75, "Compost": 11.2, "Tools": 32}
    rows = []
    for i, day in enumerate(days(date(2024, 1, 1), 366, 1850)):
        line, qty = pick(Shrubs=5, Fruit_trees=2, Bulbs=6, Compost=4, Tools=2), R.randint(1, 9)
        rows.append(
            {
                "order_id": f"N{41000 + i}",
                "order_date": day,
                "region": pick(North=3, South=4, East=2, West=3),
                "channel": pick(Web=6, Phone=1, Shop=3),
                "product_line": line,
                "qty": qty,
                "order_total_gbp": round(qty * prices[line] * R.uniform(0.85, 1.15), 2),
                "status": pick(Delivered=88, Returned=7, Cancelled=5),
                "delivery_days": gap(R.randint(1, 8)),
            }
        )
    write_table(path, rows)
    trees = where(rows, product_line="Fruit trees", region="West", status="Delivered")
    march = Counter(r["channel"] for r in rows if r["order_date"].startswith("2024-03"))
    units = group(rows, "product_line", "qty", sum)
    return [
        (
            "What were the delivered fruit tree orders in the West worth altogether?",
            f"£{sum(values(trees, 'order_total_gbp')):,.2f}",
        ),
        ("What percentage of all orders got sent back?", f"{len(where(rows, status='Returned')) / len(rows):.1%}"),
        ("How many orders came in through each channel in March?", ", ".join(f"{k}: {v}" for k, v in march.items())),
        (
            "Counting every order, did people ask for more units of tools than of compost?",
            units["Tools"] > units["Compost"],
        ),
        ("How much profit did we make on bulbs?", NONE),
    ]


def clinic_visits(path):
    sites = {"Alder Road": 14, "Canal Street": 23, "Mill Green": 18, "Quayside": 11}
    rows = []
    for i, day in enumerate(days(date(2023, 7, 1), 366, 1240)):
        site = R.choice(list(sites))
        rows.append(
            {
                "visit_id": f"V{7000 + i}",
                "visit_date": day,
                "site": site,
                "patient_age": R.randint(1, 92),
                "visit_type": pick(Checkup=5, Vaccination=3, Injury=2, Blood_test=3),
                "wait_min": gap(round(R.gammavariate(3, sites[site] / 3))),
                "payer": gap(pick(Insurer=5, Public=4, Self=1)),
                "fee_usd": R.randrange(35, 240, 5),
                "referred": pick(Y=1, N=6),
            }
        )
    write_table(path, rows)
    older = [r for r in where(rows, visit_type="Vaccination") if r["patient_age"] >= 65]
    return [
        ("Which location keeps people waiting longest on average?", top(group(rows, "site", "wait_min", mean))),
        ("How many vaccination visits were for people aged 65 or over?", len(older)),
        (
            "What was the average charge for an injury visit at Quayside?",
            f"${mean(values(where(rows, site='Quayside', visit_type='Injury'), 'fee_usd')):.2f}",
        ),
        (
            "Did anyone wait more than an hour at Canal Street?",
            max(values(where(rows, site="Canal Street"), "wait_min")) > 60,
        ),
        ("Which doctor saw the most patients?", NONE),
    ]


def cold_store_readings(path):
    rooms = {"Dairy": 3.4, "Produce": 6.1, "Meat": 0.8, "Freezer": -19.5}
    rows = []
    for step in range(61 * 8):
        stamp = f"{datetime(2025, 4, 1) + timedelta(hours=3 * step):%Y-%m-%d %H:%M}"
        for room, base in rooms.items():
            spike = 8.3 if (room, step) == ("Dairy", 301) else 0
            rows.append(
                {
                    "recorded_at": stamp,
                    "room": room,
                    "temp_c": round(R.gauss(base + spike, 0.7), 1),
                    "humidity_pct": gap(R.randint(62, 91)),
                    "energy_kwh": round(R.uniform(3, 5) - base / 8 + step / 500, 2),
                    "door": pick(closed=12, open=1),
                }
            )
    write_table(path, rows)
    power = Counter()
    for r in rows:
        power[r["recorded_at"][5:7]] += r["energy_kwh"]
    return [
        (
            "When was the dairy room at its warmest?",
            max(where(rows, room="Dairy"), key=lambda r: r["temp_c"])["recorded_at"],
        ),
        (
            "How much more electricity did the rooms use in May than in April, all together?",
            f"{power['05'] - power['04']:,.2f} kWh",
        ),
        (
            "How humid was the produce room on average?",
            f"{mean(values(where(rows, room='Produce'), 'humidity_pct')):.1f}%",
        ),
        ("How many readings caught the meat room with its door open?", len(where(rows, room="Meat", door="open"))),
        ("Did the freezer ever read warmer than minus 15?", max(values(where(rows, room="Freezer"), "temp_c")) > -15),
    ]


def support_tickets(path):
    rows = []
    for i, day in enumerate(days(date(2025, 1, 1), 181, 760)):
        priority, state = pick(Low=4, Normal=8, High=3, Urgent=1), pick(Closed=17, Open=2, On_hold=1)
        hours = round(R.gammavariate(2, {"Low": 30, "Normal": 16, "High": 7, "Urgent": 3}[priority]), 1)
        rows.append(
            {
                "ticket": f"T-{2300 + i}",
                "opened": day,
                "topic": pick(Billing=5, Login=6, Exports=3, Mobile_app=4),
                "priority": priority,
                "team": pick(Heron=4, Kestrel=3, Plover=3),
                "state": state,
                "resolution_hours": hours if state == "Closed" else "",
                "csat": gap(R.choice([1, 2, 3, 4, 4, 5, 5]), 0.08) if state == "Closed" else "",
            }
        )
    write_table(path, rows)
    months = Counter(f"{date.fromisoformat(r['opened']):%B %Y}" for r in rows)
    topics = Counter(values(rows, "topic"))
    return [
        ("Which month was busiest for new tickets?", top(months)),
        (
            "What's the median time it took to fix an urgent ticket?",
            f"{median(values(where(rows, priority='Urgent'), 'resolution_hours')):g} hours",
        ),
        (f"Which team got ticket {rows[417]['ticket']}?", rows[417]["team"]),
        ("Were there more tickets about logging in than about exports?", topics["Login"] > topics["Exports"]),
        ("How many tickets were reopened after being closed?", NONE),
    ]


class Statement:
    """Rows of figures by year, printed with thousands separators and bracketed negatives."""

    def __init__(self, title, years):
        self.years, self.data, self.rows = years, {}, [[title, *years]]

    def add(self, label, figures):
        self.data[label] = dict(zip(self.years, figures, strict=False))
        self.rows.append([label] + [f"({-n:,})" if n < 0 else f"{n:,}" for n in figures])

    def total(self, label, *parts):
        self.add(label, [sum(self.data[p][y] for p in parts) for y in self.years])

    def section(self, heading, total, lines, growth=0.06):
        self.rows.append([heading] + [""] * len(self.years))
        for label, base in lines.items():
            self.add(
                label, [round(base * (1 + growth) ** (y - min(self.years)) * R.uniform(0.92, 1.08)) for y in self.years]
            )
        self.total(total, *lines)


def ferry_income_statement(path):
    s = Statement("Skerrow Ferries income statement ($ thousands)", [2021, 2022, 2023, 2024])
    s.section("Revenue", "Total revenue", {"Passenger fares": 8400, "Freight": 3100, "Onboard sales": 1270}, 0.11)
    s.section(
        "Operating expenses",
        "Total operating expenses",
        {"Wages and salaries": -5200, "Fuel": -3300, "Port fees": -1400, "Maintenance": -1650, "Depreciation": -1300},
    )
    s.total("Operating profit", "Total revenue", "Total operating expenses")
    s.section("Finance items", "Net finance cost", {"Interest income": 45, "Interest expense": -410})
    s.total("Profit before tax", "Operating profit", "Net finance cost")
    s.add("Income tax", [-round(max(n, 0) * 0.22) for n in s.data["Profit before tax"].values()])
    s.total("Net profit (loss)", "Profit before tax", "Income tax")
    write_csv(path, s.rows)
    d, sales = s.data, s.data["Total revenue"]
    return [
        ("How much did we spend on fuel in 2023?", f"${-d['Fuel'][2023]:,} thousand"),
        ("By what percentage did total revenue grow from 2021 to 2024?", f"{sales[2024] / sales[2021] - 1:.1%}"),
        ("What was the operating margin in 2024?", f"{d['Operating profit'][2024] / sales[2024]:.1%}"),
        ("Did the company make money after tax in 2021?", d["Net profit (loss)"][2021] > 0),
        ("How many passengers did the ferries carry in 2024?", NONE),
    ]


def pottery_balance_sheet(path):
    s = Statement("Tarnwick Pottery balance sheet at 31 December (EUR thousands)", [2024, 2023, 2022])
    s.section(
        "Current assets",
        "Total current assets",
        {"Cash and equivalents": 940, "Trade receivables": 1480, "Allowance for bad debts": -45, "Inventories": 2150},
    )
    s.section(
        "Non-current assets",
        "Total non-current assets",
        {"Land and buildings": 4300, "Kilns and equipment": 3600, "Accumulated depreciation": -2100},
    )
    s.total("Total assets", "Total current assets", "Total non-current assets")
    s.section(
        "Current liabilities",
        "Total current liabilities",
        {"Trade payables": 1210, "Short-term borrowings": 520, "Accrued wages": 260},
    )
    s.section(
        "Non-current liabilities",
        "Total non-current liabilities",
        {"Long-term borrowings": 3100, "Lease obligations": 640},
        -0.12,
    )
    s.total("Total liabilities", "Total current liabilities", "Total non-current liabilities")
    d = s.data
    s.section("Equity", "Total paid-in capital", {"Share capital": 1500, "Share premium": 400})
    s.add(
        "Retained earnings",
        [d["Total assets"][y] - d["Total liabilities"][y] - d["Total paid-in capital"][y] for y in s.years],
    )
    s.total("Total equity", "Total paid-in capital", "Retained earnings")
    s.total("Total liabilities and equity", "Total liabilities", "Total equity")
    write_csv(path, s.rows)
    loans = d["Long-term borrowings"]
    return [
        ("How much did we owe suppliers at the end of 2023?", f"EUR {d['Trade payables'][2023]:,} thousand"),
        (
            "What was the current ratio in 2024?",
            f"{d['Total current assets'][2024] / d['Total current liabilities'][2024]:.2f}",
        ),
        (
            "What do short-term and long-term borrowings add up to for 2022?",
            f"EUR {loans[2022] + d['Short-term borrowings'][2022]:,} thousand",
        ),
        (
            "What share of total assets was tied up in inventory in 2024?",
            f"{d['Inventories'][2024] / d['Total assets'][2024]:.1%}",
        ),
        ("Were long-term borrowings lower in 2024 than in 2022?", loans[2024] < loans[2022]),
    ]


def press_cash_flow(path):
    s = Statement("Ombrey Press cash flow statement (GBP thousands)", [2020, 2021, 2022, 2023, 2024])
    totals = [f"Net cash from {name} activities" for name in ("operating", "investing", "financing")]
    s.section(
        "Operating activities",
        totals[0],
        {"Profit for the year": 1900, "Depreciation": 720, "Change in working capital": -310},
    )
    investing = {"Purchase of equipment": -1150, "Software development": -340, "Proceeds from disposals": 60}
    s.section("Investing activities", totals[1], investing)
    s.section("Financing activities", totals[2], {"New loans": 450, "Loan repayments": -690, "Dividends paid": -560})
    s.total("Net change in cash", *totals)
    d, cash = s.data, [1273]
    for change in d["Net change in cash"].values():
        cash.append(cash[-1] + change)
    s.add("Cash at start of year", cash[:-1])
    s.add("Cash at end of year", cash[1:])
    write_csv(path, s.rows)
    return [
        ("How much cash was left at the end of 2022?", f"£{d['Cash at end of year'][2022]:,} thousand"),
        (
            "How much was paid out in dividends over the five years?",
            f"£{-sum(d['Dividends paid'].values()):,} thousand",
        ),
        (
            "In which year did we spend the most on equipment?",
            top({y: -n for y, n in d["Purchase of equipment"].items()}),
        ),
        ("Did we borrow more than we paid back in 2023?", d["New loans"][2023] > -d["Loan repayments"][2023]),
        ("What interest rate are we paying on the new loans?", NONE),
    ]


def travel_policy(path):
    capital, other, deadline, approver, flight = 185, 120, 45, "finance director", 7
    excluded = ["alcohol", "parking fines", "laundry", "seat upgrades"]
    path.write_text(
        f"""# Travel and expenses policy

Veldane Surveying, version 4. Effective 1 February 2025.

## Scope
This policy covers employees and apprentices travelling on company business. Contractors follow the terms of their
own agreements. The ordinary journey between home and your usual office is not business travel.

## Approval
Get written approval before booking. Line managers approve trips costing up to £750. Department heads approve trips
above that and up to £2,500. Anything dearer needs the {approver}. Nobody may approve their own trip.

## Getting there
Take the train where the journey is under four hours, in standard class. Flights are booked in economy, though
premium economy is allowed when a single leg lasts more than {flight} hours. If you use your own car we pay 42p a
mile, provided that your insurance covers business use. Taxis are for late arrivals or for carrying instruments.

## Where you stay

| Location | Hotel cap per night | Meals per day |
|---|---|---|
| London | £{capital} | £44 |
| Rest of the UK | £{other} | £32 |
| Overseas | £210 | £55 |

Caps include tax. If no room is available under the cap, keep evidence of your search and ask your manager first.

## What we do not pay for
The company never reimburses {", ".join(excluded)} or the costs of a companion. This holds even when a client is
present. Damage to personal belongings should be raised under the travel insurance instead.

## Making a claim
Submit claims within {deadline} days of returning. Attach a receipt for every item over £10. Approved claims are paid
with the next monthly payroll. Disputed claims are reviewed within 14 days, and records are kept for six years.
""",
        encoding="utf-8",
    )
    return [
        ("How long do I have to put in my expenses after I get back?", f"{deadline} days"),
        ("Who has to sign off a £3,000 trip?", f"the {approver}"),
        ("What's the most I can normally claim for three hotel nights in London?", f"£{3 * capital}"),
        ("Can I claim for wine at a dinner with a client?", "alcohol" not in excluded),
        ("Am I allowed premium economy on a nine-hour nonstop flight?", flight < 9),
    ]


def incident_review(path):
    start, alert, found, end = (datetime(2025, 3, 11, *t) for t in [(6, 42), (6, 59), (7, 51), (8, 26)])
    cause, owner, failed, lost = "an expired certificate on the label gateway", "Platform team", 3184, 0
    path.write_text(
        f"""# Incident review: parcel labels unavailable

Date: {start:%d %B %Y}. Severity: 2. Status: closed.

## Summary
Depots could not print shipping labels during the morning sort. In all, {failed:,} label requests failed and 412
parcels missed their first van. The Northfen and Oxmere depots were affected. Wrayholt kept working because it still
uses a local print server. Order records lost: {lost or "none"}.

## Timeline
- {start:%H:%M} The first label request fails and the outage begins.
- {alert:%H:%M} The error-rate alert pages the on-call engineer.
- 07:15 The previous evening's release is rolled back, with no effect.
- 07:30 Supervisors start writing labels by hand for priority parcels.
- {found:%H:%M} A network engineer spots handshake errors.
- {end:%H:%M} A replacement is installed on both nodes and printing is restored.

## Cause
We first suspected the release, since it touched the address formatter, but it played no part. The outage was caused
by {cause}. Automatic renewal had stopped in January when a service
account was retired. Reminder emails went to a mailbox that nobody reads.

## What helped and what did not
The paper fallback kept medical deliveries on time. However, the printer client showed only a generic error, and
the runbook sent responders straight to a rollback. The status page was not updated until after depots had phoned.

## Follow-up work
- The {owner} will add certificate expiry monitoring by 28 March.
- The Depot Systems team will show clearer printer errors by 18 April.
- The Service Desk will rewrite the runbook and rehearse it by 30 April.
""",
        encoding="utf-8",
    )
    return [
        ("Why did the labels stop printing?", cause),
        ("How many minutes did the outage last?", f"{(end - start).seconds // 60} minutes"),
        ("Who is on the hook for keeping an eye on certificates running out?", f"the {owner}"),
        ("Did we lose any order records?", lost > 0),
        ("How much did we refund customers because of the outage?", NONE),
    ]


def logger_specification(path):
    basic, plus, low, warranty, reset = 14, 26, -25, 3, 12
    path.write_text(
        f"""FENNICK RAIN LOGGER: PRODUCT SPECIFICATION (revision C)

1. Purpose
The logger measures rainfall at unattended farm and river sites. It comes in two models, the RL-20 and the RL-40.
Both use a tipping bucket with a resolution of 0.2 mm and mount on a 48 mm pole.

2. Power
The RL-20 runs for {basic} months on one battery pack, and the RL-40 for {plus} months. These figures assume hourly
uploads. The pack can be replaced in the field. A warning is sent once the remaining charge drops below 15 percent.

3. Communications and storage
The RL-20 uploads by long-range radio only. The RL-40 adds a mobile data modem. Neither model has Wi-Fi. When the
link is down the logger stores up to 90 days of readings, then overwrites the oldest ones first.

4. Environment
Both models operate from {low} C to 55 C and may be stored from -40 C to 70 C. The housing is sealed against jets of
water but must not be submerged. The RL-20 weighs 860 g and the RL-40 weighs 1,040 g, including the battery.

5. Indicators and controls
A green flash means a successful upload. An amber flash means that the battery is low. A steady red light means
that the bucket is jammed. Press the service button briefly to force an upload. Hold it for {reset} seconds to
restore factory settings; this erases stored readings.

6. Care and warranty
Clear the funnel every three months and recalibrate every two years. The logger is guaranteed for {warranty} years
from delivery, and the battery pack for 6 months. Lightning and livestock damage are not covered.
""",
        encoding="utf-8",
    )
    return [
        ("How much longer does the battery last on the RL-40 than on the RL-20?", f"{plus - basic} months"),
        ("How do I do a factory reset?", f"hold the service button for {reset} seconds"),
        ("How long is the warranty on the logger itself?", f"{warranty} years"),
        ("Will it still work at minus 20 Celsius?", low <= -20),
        ("How much does a replacement battery pack cost?", NONE),
    ]


def write_log(path, start, count, routine, rare):
    """Write routine lines, with rare ones at fixed positions; return (time, level, message) entries."""
    entries, now = [], start
    for i in range(count):
        now += timedelta(seconds=R.randint(2, 40))
        entries.append((f"{now:%Y-%m-%d %H:%M:%S}", *(rare.get(i) or routine())))
    path.write_text("".join(f"{t} {level:<5} {text}\n" for t, level, text in entries), encoding="utf-8")
    return entries


def having(entries, words):
    return [e for e in entries if words in e[2]]


def field(entry, name):
    return entry[2].split(f"{name}=")[1].split()[0]


def booking_service_log(path):
    def routine():
        route = pick(search=6, seats=3, checkout=2, account=1)
        if R.random() < 0.03:
            return "WARN", f"[http] slow request route=/{route} duration_ms={R.randint(1500, 4800)}"
        return "INFO", f"[http] request served route=/{route} status=200 duration_ms={R.randint(12, 420)}"

    rare = {
        i: ("ERROR", f"[pay] payment timed out provider={pick(Quillpay=3, Tendrel=1)} booking=B{5000 + i}")
        for i in R.sample(range(100, 1900), 11)
    }
    rare.update(
        {
            40: ("INFO", "[deploy] release activated version=5.8.1"),
            2104: ("FATAL", "[main] process exiting: out of memory while building seat map cache"),
            2105: ("INFO", "[main] process started by supervisor"),
            2290: ("WARN", "[deploy] rollback completed version=5.7.9"),
        }
    )
    log = write_log(path, datetime(2025, 5, 14, 3), 3100, routine, rare)
    return [
        ("Why did the service crash?", having(log, "process exiting")[0][2].split(": ")[1]),
        ("How many payments timed out?", len(having(log, "payment timed out"))),
        ("Which version did we roll back to?", field(having(log, "rollback")[0], "version")),
        (
            "Which route got the most slow request warnings?",
            top(Counter(field(e, "route") for e in having(log, "slow request"))),
        ),
        (
            "Did the service start up again after the crash?",
            having(log, "process started")[-1][0] > having(log, "process exiting")[0][0],
        ),
    ]


def backup_agent_log(path):
    def routine():
        host = pick(ash=1, birch=1, cedar=1, larch=1, rowan=1)
        if R.random() < 0.025:
            return "WARN", f"upload retry host={host} attempt={R.randint(1, 3)}"
        if R.random() < 0.25:
            return "DEBUG", f"heartbeat host={host} queue={R.randint(0, 30)}"
        return "INFO", f"chunk stored host={host} size_mb={R.randint(8, 512)}"

    rare = {
        388: ("ERROR", "checksum mismatch host=cedar archive=payroll-0412.tar"),
        1012: ("WARN", "volume nearly full volume=vault2 used=93%"),
        1377: ("ERROR", "snapshot aborted host=larch: storage quota exceeded"),
        1702: ("INFO", "restore test finished host=birch result=passed"),
        1955: ("ERROR", "restore test finished host=rowan result=failed"),
    }
    log = write_log(path, datetime(2025, 8, 2, 19), 2200, routine, rare)
    return [
        ("When did the snapshot on larch get aborted?", having(log, "snapshot aborted")[0][0]),
        ("Which archive had a bad checksum?", field(having(log, "checksum")[0], "archive")),
        ("How many upload retries were logged for birch?", len(having(log, "upload retry host=birch"))),
        ("How full was vault2 when it raised the warning?", field(having(log, "nearly full")[0], "used")),
        ("Did all the restore tests pass?", all(field(e, "result") == "passed" for e in having(log, "restore test"))),
    ]


FILES = [
    ("nursery_orders.csv", "table", nursery_orders),
    ("clinic_visits.csv", "table", clinic_visits),
    ("cold_store_readings.csv", "table", cold_store_readings),
    ("support_tickets.csv", "table", support_tickets),
    ("ferry_income_statement.csv", "statement", ferry_income_statement),
    ("pottery_balance_sheet.csv", "statement", pottery_balance_sheet),
    ("press_cash_flow.csv", "statement", press_cash_flow),
    ("travel_policy.md", "document", travel_policy),
    ("incident_review.md", "document", incident_review),
    ("logger_specification.txt", "document", logger_specification),
    ("booking_service.log", "log", booking_service_log),
    ("backup_agent.log", "log", backup_agent_log),
]


def main():
    out = Path(sys.argv[1])
    out.mkdir(parents=True, exist_ok=True)
    questions = []
    for name, kind, build in FILES:
        pairs = build(out / name)
        assert len(pairs) == 5, name
        for question, answer in pairs:
            if isinstance(answer, bool):
                answer = "yes" if answer else "no"
            questions.append(
                {
                    "id": f"q{len(questions) + 1:02}",
                    "file": name,
                    "kind": kind,
                    "question": question,
                    "answer": str(answer),
                }
            )
    counts = Counter(q["answer"] for q in questions)
    assert (len(questions), counts["yes"] + counts["no"], counts[NONE]) == (60, 13, 7)
    assert counts["no"] in (6, 7)
    (out / "questions.json").write_text(json.dumps(questions, indent=2, ensure_ascii=False) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
