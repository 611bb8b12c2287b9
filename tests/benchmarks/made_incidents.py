"""Write ten model-invented incidents, each with a decoy, into the folder that is named."""

import csv
import json
import random
import sys
from datetime import datetime, timedelta
from pathlib import Path

R = random.Random(2307)
pick, between, uniform = R.choice, R.randint, R.uniform


def chance(p):
    return R.random() < p


def around(value, spread=0.25):
    return round(value * R.lognormvariate(0, spread))


def names(prefix, count):
    return [f"{prefix}-{n:02}" for n in range(1, count + 1)]


class Evidence:
    """One incident's files. All times are hours since its start."""

    def __init__(self, folder, start, hours):
        self.folder, self.start, self.hours = folder, datetime.fromisoformat(start), hours
        self.rows, self.lines = [], []

    def stamp(self, t):
        return (self.start + timedelta(hours=t)).isoformat(timespec="seconds")

    def times(self, spike=None, daytime=False):
        times = [uniform(0, self.hours) for _ in range(between(3600, 4800))]
        if spike:
            times += [uniform(*spike) for _ in range(600)]
        return sorted(t // 24 * 24 + 8 + t % 24 * 10 / 24 if daytime else t for t in times)

    def row(self, t, **fields):
        self.rows.append({"time": self.stamp(t), **fields})

    def log(self, t, level, text):
        self.lines.append((t, level, text))

    def noise(self, count, level, *templates, during=None):
        for _ in range(count):
            text = pick(templates).format(n=between(2, 90), id=between(10000, 99999))
            self.log(uniform(*(during or (0, self.hours))), level, text)

    def save(self, table, log, routine, changes=()):
        self.noise(between(3000, 4400) - len(self.lines), "INFO", *routine)
        assert 2000 <= len(self.rows) <= 6000 and 2000 <= len(self.lines) <= 5000
        self.folder.mkdir(parents=True, exist_ok=True)
        with (self.folder / table).open("w", newline="") as file:
            writer = csv.DictWriter(file, list(self.rows[0]), lineterminator="\n")
            writer.writeheader()
            writer.writerows(self.rows)
        lines = [f"{self.stamp(t)} {level:5} {text}\n" for t, level, text in sorted(self.lines)]
        (self.folder / log).write_text("".join(lines))
        if changes:
            (self.folder / "changes.txt").write_text("".join(f"{self.stamp(t)} {text}\n" for t, text in changes))


def storefront(folder):
    e = Evidence(folder, "2025-03-04", 24)
    rollout = dict(zip(names("web", 6), [13, 99, 15, 17.5, 99, 99], strict=False))
    for host, at in rollout.items():
        e.log(0.01, "INFO", f"{host} started release=7.1 workers=32 db_pool=40 keepalive=60")
        if at < 24:
            e.log(at, "INFO", f"{host} started release=7.2 workers=32 db_pool=4 keepalive=60")
    for t in e.times(spike=(12, 14)):
        host, path = pick(list(rollout)), pick(["/cart", "/checkout", "/account", "/static", "/help"])
        uses_db = path not in ("/static", "/help")
        bad = uses_db and t > rollout[host] and chance(0.4)
        e.row(
            t,
            host=host,
            path=path,
            region=pick(["east", "west", "north"]),
            client=pick(["web", "app"]),
            status=503 if bad or chance(0.006) else 200,
            latency_ms=around(5000, 0.02) if bad else around(130),
        )
        if uses_db and chance(0.2):
            e.log(t, "DEBUG", f"{host} acquire wait_ms={5000 if bad else around(4)}")
    e.noise(300, "ERROR", "recommendations upstream reset request={id}", during=(11, 19))
    e.save(
        "requests.csv",
        "app.log",
        ["health check ok {n}ms", "session {id} renewed", "cache evicted {n} keys"],
        [
            (12, "Spring sale email sent"),
            (12.7, "CDN certificate renewed"),
            (12.9, "Release 7.2 rollout begins: new footer, config cleanup"),
            (16, "Help pages refreshed"),
        ],
    )
    return (
        "Why did the storefront start returning 503s on the afternoon of 4 March?",
        "Release 7.2 cut db_pool from 40 to 4 on web-01, web-03 and web-04, so database requests there timed out.",
        [
            "The sale traffic spike began before the errors, ended long before they did, and spared 7.1 hosts.",
            "Recommendations upstream resets started earlier and stopped while the 503s continued.",
        ],
    )


def pipeline(folder):
    e = Evidence(folder, "2025-04-07", 240)
    feeds = dict(zip(names("feed", 10), ["utf-8", "utf-8", "cp1252", "utf-8", "utf-8"] * 2, strict=False))
    workers = dict(zip(names("etl", 4), [110, 134, 158, 182], strict=False))
    for day in range(10):
        for feed, charset in feeds.items():
            e.log(day * 24 + uniform(0, 1), "INFO", f"manifest {feed} charset={charset} delimiter=comma")
    for worker, at in workers.items():
        e.log(0.02, "INFO", f"{worker} boot image=41 reader=2.8 decode=auto on_bad_row=skip")
        e.log(at, "INFO", f"{worker} boot image=42 reader=3.0 decode=utf-8 on_bad_row=skip")
    for t in e.times():
        feed, worker, count = pick(list(feeds)), pick(list(workers)), around(2000)
        bad = feeds[feed] == "cp1252" and t > workers[worker]
        e.row(
            t,
            feed=feed,
            worker=worker,
            table=pick(["orders", "customers", "returns"]),
            mode=pick(["append", "merge"]),
            rows_read=count,
            rows_loaded=round(count * (1 - (uniform(0.1, 0.3) if bad else uniform(0, 0.004)))),
        )
    e.noise(260, "ERROR", "warehouse deadlock txn={id}, retrying", during=(100, 150))
    e.save(
        "batches.csv",
        "pipeline.log",
        ["checkpoint {id} saved", "compacted {n} files", "queue depth {n}"],
        [
            (99, "Warehouse moved to a smaller cluster"),
            (109, "Image 42 rollout begins: dependency updates"),
            (120, "New index on returns"),
            (170, "Staging retention set to 14 days"),
        ],
    )
    return (
        "Why did the warehouse start loading fewer rows than were read from 11 April?",
        "Image 42 changed decoding from auto to UTF-8, so rows from cp1252 feed-03 and feed-08 were skipped.",
        ["The cluster downsizing and its deadlocks came before the loss and did not affect the UTF-8 feeds."],
    )


def factory(folder):
    e = Evidence(folder, "2025-05-12", 120)
    presses, lots = names("press", 5), {}
    bad_slots = {("press-02", 6), ("press-02", 7), ("press-04", 7), ("press-04", 8), ("press-05", 9)}
    for press in presses:
        for slot in range(10):
            lots[press, slot] = "R-4476" if (press, slot) in bad_slots else f"R-{4470 + slot // 2 * 2 + pick([1, 3])}"
            e.log(slot * 12, "INFO", f"{press} hopper purged and filled resin_lot={lots[press, slot]}")
    for t in e.times():
        press = pick(presses)
        bad = lots[press, int(t // 12)] == "R-4476"
        e.row(
            t,
            press=press,
            shift="ABC"[int(t % 24 // 8)],
            mould=pick(["lid", "tub", "clip"]),
            barrel_c=round(R.gauss(224 if t > 66 else 220, 2), 1),
            result="cracked" if chance(0.33 if bad else 0.015) else "pass",
        )
    e.noise(280, "ERROR", "press-03 vibration alarm sample={id}", during=(70, 115))
    e.save(
        "inspections.csv",
        "line.log",
        ["pallet {id} wrapped", "conveyor count {n}", "vision self-test ok"],
        [
            (30, "Guard rails inspected"),
            (66, "Barrel setpoint 220 to 224 C on all presses"),
            (74, "Two trainees join shift A"),
        ],
    )
    return (
        "Why did cracked parts increase from 15 May?",
        "Resin lot R-4476 was bad: presses 02, 04 and 05 cracked parts only while it was in their hoppers.",
        [
            "The barrel temperature rise applied to every press, but other lots ran normally at that temperature.",
            "The vibration alarms came from press-03, whose crack rate did not change.",
        ],
    )


def deliveries(folder):
    e = Evidence(folder, "2025-06-02", 336)
    routes = {r: pick(["ring-road", "old-town", "tunnel"]) for r in names("route", 16)}
    routes.update(dict.fromkeys(("route-03", "route-07", "route-08", "route-14"), "mill-bridge"))
    for day in range(14):
        for route, via in routes.items():
            e.log(day * 24 + uniform(6, 7), "INFO", f"planned {route} via={via}")
    for t in e.times(daytime=True):
        route, (vehicle, tonnes) = pick(list(routes)), pick([("van", 3.2), ("e-van", 2.8), ("box-truck", 7.5)])
        bad = t > 192 and routes[route] == "mill-bridge" and tonnes > 5
        delay = round(R.gauss(48 if bad else 2, 9))
        e.row(
            t,
            route=route,
            vehicle=vehicle,
            gross_tonnes=tonnes,
            depot=pick(["north", "south"]),
            weather="rain" if chance(0.7 if 168 < t < 264 else 0.1) else "dry",
            km=round(R.gauss(33 if bad else 16, 3), 1),
            minutes_late=delay,
        )
    for t, text in [
        (50, "old-town parking bays suspended"),
        (140, "tunnel lighting works overnight"),
        (191, "mill-bridge max_gross_t=5"),
        (215, "ring-road verge cutting"),
    ]:
        e.log(t, "INFO", f"road bulletin: {text}")
    e.noise(320, "ERROR", "driver app photo sync failed stop={id}", during=(180, 290))
    e.save(
        "deliveries.csv",
        "dispatch.log",
        ["parcel {id} scanned", "{n} ETA messages sent", "label {id} printed"],
        [(179, "Driver app 3.0 released to all drivers"), (200, "South depot rota revised")],
    )
    return (
        "Why did many more deliveries run over 30 minutes late from 10 June?",
        "A 5-tonne limit on mill-bridge forced box trucks on routes 03, 07, 08 and 14 into a long detour.",
        [
            "Rain coincided with the onset, but dry deliveries were just as late.",
            "Driver app 3.0 and its sync errors reached everyone, while only trucks on four routes were late.",
        ],
    )


def clinic(folder):
    e = Evidence(folder, "2025-07-07", 672)
    for number, t in enumerate(e.times(daytime=True)[::2] + e.times(daytime=True)[::9]):
        if t < 24:
            continue
        channel, carrier = pick(["sms", "sms", "sms", "phone"]), pick(["net-a", "net-b", "net-c"])
        lost = channel == "sms" and ((carrier == "net-b" and t - 24 > 350) or chance(0.02))
        ref = f"A{10000 + number * 7919 % 89989}"
        e.row(
            t,
            appointment=ref,
            site=pick(["central", "hill", "river"]),
            reminder=channel,
            carrier=carrier,
            booked_by=pick(["desk", "portal"]) if t > 336 else "desk",
            outcome="no_show" if chance(0.42 if lost else 0.07) else "attended",
        )
        if channel == "sms":
            sender = "CLINIC" if t - 24 > 350 else "70442"
            e.log(t - 24, "INFO", f"sms ref={ref} sender={sender} receipt={'none' if lost else 'delivered'}")
    e.rows.sort(key=lambda row: row["time"])
    e.noise(220, "ERROR", "portal calendar widget timeout session={id}", during=(336, 672))
    e.save(
        "appointments.csv",
        "clinic.log",
        ["record {id} archived", "kiosk heartbeat ok", "{n} letters queued"],
        [
            (336, "Online booking portal opens"),
            (350, "Brand refresh: letterhead and messaging profile"),
            (370, "Hill site car park closed"),
        ],
    )
    return (
        "Why did missed appointments rise in the second half of the period?",
        "The brand refresh changed the SMS sender to CLINIC, after which net-b patients got no text reminders.",
        [
            "The new portal logs errors, but desk and portal bookings are missed equally often in the same weeks.",
            "The hill car park closed, but the rise is alike at all sites.",
        ],
    )


def payments(folder):
    e = Evidence(folder, "2025-08-18", 72)
    nodes = names("gw", 5)

    def offset(node, t):
        return max(0, t - 20) * 1.25 if node == "gw-04" else 0

    for node in nodes:
        e.log(0.01, "INFO", f"{node} signer ready algorithm=hmac-sha256 validity_s=30")
        for t in range(72):
            peer = "none" if offset(node, t) else "time-1"
            e.log(t + 0.02, "INFO", f"{node} clock peer={peer} offset_s={offset(node, t) + R.gauss(0, 0.03):.2f}")
    for t in e.times(spike=(42, 46)):
        node = pick(nodes)
        bad = offset(node, t) + R.gauss(0, 1) > 30
        e.row(
            t,
            node=node,
            scheme=pick(["alpha", "beta", "gamma"]),
            channel=pick(["online", "till", "recurring"]),
            ruleset="v9" if t > 43 and chance(0.5) else "v8",
            amount=around(45, 0.8),
            result="declined" if chance(0.9 if bad else 0.04) else "approved",
        )
    e.noise(300, "ERROR", "fraud scorer feature missing, default used txn={id}", during=(43, 72))
    e.save(
        "authorisations.csv",
        "gateway.log",
        ["settlement {id} queued", "vault ping {n}ms", "webhook {id} sent"],
        [
            (8, "gw-02 disk replaced"),
            (20, "gw-04 moved to subnet with outbound TCP only"),
            (42, "Monthly billing run"),
            (43, "Fraud ruleset v9 on half of traffic"),
        ],
    )
    return (
        "Why did card declines jump on the evening of 19 August?",
        "A subnet move cut gw-04 off from time sync, and its clock drifted beyond the 30 s signature validity.",
        [
            "Fraud ruleset v9 launched just before, but v8 and v9 decline equally in the same hours.",
            "The billing spike ended while declines continued, and other nodes handled it normally.",
        ],
    )


def mobile(folder):
    e = Evidence(folder, "2025-09-08", 168)
    cohorts = dict(zip(names("cohort", 6), [999, 84, 999, 108, 84, 132], strict=False))
    for cohort, at in cohorts.items():
        e.log(uniform(20, 160), "INFO", f"flag compact_menu=on {cohort}")
        if at < 168:
            e.log(at, "INFO", f"flag feed_prefetch=on {cohort}")
    for t in e.times():
        cohort, ram = pick(list(cohorts)), pick([2, 4, 6, 8])
        on = t > cohorts[cohort]
        peak = around(640 if on else 310, 0.15)
        e.row(
            t,
            cohort=cohort,
            version="5.4" if t > 80 and chance(min(0.75, (t - 80) / 40)) else "5.3",
            os=pick(["os-12", "os-13", "os-14"]),
            network=pick(["wifi", "cell"]),
            ram_gb=ram,
            peak_mb=peak,
            outcome="crash" if (ram == 2 and peak > 600) or chance(0.01) else "ok",
        )
    e.noise(350, "ERROR", "ads sdk null placement session={id} version=5.4", during=(82, 168))
    e.save(
        "sessions.csv",
        "backend.log",
        ["push batch {id} sent", "config fetched {n}ms", "token {id} renewed"],
        [(40, "Store listing updated"), (80, "Version 5.4 published with new ads SDK")],
    )
    return (
        "Why did app crashes climb from 11 September?",
        "The feed_prefetch flag doubled memory use in cohorts 02, 04, 05 and 06, crashing their 2 GB devices.",
        ["Version 5.4 and its ads errors arrived together with the crashes, but 5.3 crashes as often then."],
    )


def warehouse(folder):
    e = Evidence(folder, "2025-10-06", 240)
    scanners = dict.fromkeys(names("scan", 12), 999)
    scanners.update({"scan-02": 125, "scan-05": 127, "scan-09": 150, "scan-11": 175})
    for scanner, at in scanners.items():
        for t in list(range(0, 240, 24)) + ([at] if at < 240 else []):
            profile = "profile=loan verify=bin" if t >= at else "profile=site verify=item"
            e.log(t, "INFO", f"{scanner} online firmware=6.1 {profile} volume={between(3, 8)}")
    for t in e.times(spike=(120, 168)):
        scanner, kind = pick(list(scanners)), pick(["single-sku", "mixed"])
        bad = t > scanners[scanner] and kind == "mixed"
        e.row(
            t,
            scanner=scanner,
            zone=pick("ABCD"),
            bin_type=kind,
            quantity=between(1, 6),
            staff="agency" if chance(0.5 if t > 120 else 0.05) else "permanent",
            audit="wrong_item" if chance(0.32 if bad else 0.012) else "ok",
        )
    e.noise(280, "ERROR", "zone C access point dropped {n} packets", during=(115, 200))
    e.save(
        "picks.csv",
        "wms.log",
        ["wave {id} released", "tote {id} closed", "replenished {n} bins"],
        [
            (118, "Zone C lighting replaced"),
            (120, "Agency intake starts"),
            (124, "Rolling scanner battery service begins; units reimaged on return"),
        ],
    )
    return (
        "Why did wrong-item picks rise from 11 October?",
        "Scanners 02, 05, 09 and 11 were reimaged to verify only the bin, letting wrong items from mixed bins by.",
        [
            "Agency staff arrived at the onset, but err no more than permanent staff in the same period.",
            "Zone C had wireless errors, but wrong picks rose alike in all zones.",
        ],
    )


def cold_store(folder):
    e = Evidence(folder, "2025-11-03", 240)
    rooms = dict(zip(names("room", 6), ["P1", "P2", "P3", "P2", "P1", "P3"], strict=False))
    starts = [day * 24 + uniform(1, 19) for day in (4, 5, 6, 8, 9)]
    for day in range(10):
        for room, panel in rooms.items():
            e.log(day * 24 + 0.1, "INFO", f"{room} compressor self-test ok supply={panel}")
    for at in starts:
        e.log(at, "INFO", "forklift fast charger on supply=P2")
        e.log(at + 3, "INFO", "forklift fast charger off")
    for t in e.times():
        room = pick(list(rooms))
        elapsed = next((t - at for at in starts if at < t < at + 3), 0) if rooms[room] == "P2" else 0
        e.row(
            t,
            room=room,
            probe=pick(["front", "back"]),
            door="open" if chance(0.12) else "shut",
            outside_c=round(R.gauss(19 if 90 < t < 170 else 10, 2), 1),
            supply_v=round(R.gauss(348 if elapsed else 400, 4)),
            compressor="off" if elapsed or chance(0.25) else "on",
            temp_c=round(R.gauss(4, 0.5) + min(elapsed * 6, 7), 1),
        )
    e.noise(260, "ERROR", "room-05 door seal sensor fault code={n}", during=(92, 240))
    e.save(
        "readings.csv",
        "site.log",
        ["pallet {id} booked", "badge {id} accepted", "logger sent {n} samples"],
        [(70, "Forklift fleet and yard equipment renewed"), (94, "Defrost software updated in all rooms")],
    )
    return (
        "Why have chilled rooms repeatedly gone above 8 C since 7 November?",
        "The forklift fast charger drags down panel P2's voltage, stopping the compressors of rooms 02 and 04.",
        [
            "The warm spell ended while the excursions continued.",
            "The door seal faults are in room-05, which stayed cold.",
            "The defrost update covered all rooms, but only two warmed, and only during charging.",
        ],
    )


def builds(folder):
    e = Evidence(folder, "2025-12-01", 168)
    runners, windows = names("runner", 6), {}
    for runner in runners:
        windows[runner] = [day * 24 + (uniform(9, 16) if day >= 3 else uniform(1, 4)) for day in range(7)]
        for at in windows[runner]:
            e.log(at, "INFO", f"{runner} janitor begin path=/var/cache/deps")
            e.log(at + 1.5, "INFO", f"{runner} janitor end freed_gb={between(8, 30)}")
    for t in e.times(daytime=True):
        runner, cache = pick(runners), pick(["local", "local", "none"])
        bad = cache == "local" and any(at < t < at + 1.5 for at in windows[runner])
        e.row(
            t,
            runner=runner,
            project=pick(["api", "site", "tools", "docs"]),
            cache=cache,
            compiler="14" if t > 74 and chance(0.6) else "13",
            seconds=around(55),
            result="failed" if chance(0.85 if bad else 0.03) else "passed",
        )
    e.noise(330, "ERROR", "package mirror returned 429 request={id}, retrying", during=(60, 120))
    e.save(
        "builds.csv",
        "runners.log",
        ["artifact {id} uploaded", "queue length {n}", "lease {id} renewed"],
        [
            (59, "Package mirror plan changed"),
            (70, "Runner maintenance scheduler switched to a new time zone"),
            (74, "Compiler 14 available"),
        ],
    )
    return (
        "Why did builds start failing intermittently from 4 December?",
        "A scheduler time zone change moved the cache janitor into working hours, breaking local-cache builds.",
        [
            "Compiler 14 arrived that day, but compiler 13 builds fail as often in the same period.",
            "Mirror 429 errors began earlier and stopped while the failures continued.",
        ],
    )


def main():
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    out, key = Path(sys.argv[1]), []
    makers = [storefront, pipeline, factory, deliveries, clinic, payments, mobile, warehouse, cold_store, builds]
    for number, make in enumerate(makers, 1):
        name = f"i{number:02}"
        question, cause, decoys = make(out / name)
        key.append({"id": name, "question": question, "cause": cause, "decoys": decoys})
    (out / "incidents.json").write_text(json.dumps(key, indent=2) + "\n")


if __name__ == "__main__":
    main()
