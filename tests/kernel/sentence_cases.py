"""Model-written sentences, by the true check that they are offered for. A + marks the true, and a - the false."""

_FAILED = "<testcase name='b'><failure/></testcase>"
FILES = {
    "sales.csv": """\
date,region,product,rep,status,revenue,cost,units
2026-01-12,EU,Widget,Ana Ruiz,paid,120,70,12
2026-02-03,US,Gadget,Bo Lind,paid,80,50,4
2026-02-20,EU,Gadget,Ana Ruiz,refunded,40,30,2
2026-04-07,EU,Widget,Cy Moore,paid,110,60,11
2026-05-15,US,Widget,Bo Lind,paid,100,55,10
2026-06-01,APAC,Gizmo,Di Chen,pending,50,45,1
""",
    "income.csv": """\
(in millions),2025,2024,2023
Revenue,"$1,250","$1,000",$800
Cost of sales,700,650,500
Net income (loss),(16.6),40,25
Gross margin,44%,35%,37.5%
""",
    "marks.csv": "pupil,subject,term,score,result\nAl,Maths,Autumn,45,failed\nAl,Maths,Spring,58,passed\n"
    "Al,Art,Spring,85,passed\nBo,Art,Autumn,90,passed\n",
    "api.csv": "endpoint,p95_ms,p99_ms,error_rate\n/login,180,420,0.4%\n/search,950,2100,2.5%\n/cart,240,600,0.1%\n",
    "config.json": '{"debug": false, "tls": true, "version": "2.4.1", "eu": {"workers": 8}, "us": {"workers": 4}}',
    "tests.xml": "<testsuite>" + "<testcase name='a'/>" * 41 + "</testsuite>",
    "nightly.xml": "<testsuite>" + "<testcase name='a'/>" * 4 + _FAILED + "</testsuite>",
    "baseline.xml": "<testsuite>" + "<testcase name='a'/>" * 36 + _FAILED * 3 + "</testsuite>",
    "meters.csv": "room,energy_kwh,opened,closed\nDairy,50,2026-01-05 06:42,2026-01-05 08:26\n"
    "Cellar,20,2026-01-05 07:00,2026-01-05 07:30\n",
    "birds.csv": "species,sex,body_mass_g\nWren,f,10\nWren,,14\nWren,m,12\nRook,m,400\n",
    "days.csv": "year,precipitation,temp_max,temp_min\n2013,828,33,18\n2014,1232,35,17\n",
    "flights.csv": "origin,dest,dep_delay,arr_delay\nJFK,LAX,5,9\nJFK,SFO,7,1\nEWR,LAX,2,3\n",
    "lands.csv": "country,continent,pop,lifeExp,gdpPercap\n"
    "India,Asia,11,64,24\nChina,Asia,13,72,49\nChad,Africa,1,50,17\n",
    "build.log": "compiled 3 modules\nbuild finished\n",
}
EU = 'sum(r.revenue for r in sales if r.region == "EU")'
US = EU.replace("EU", "US")
MATHS = 'only(r.score for r in marks if r.pupil == "Al" and r.subject == "Maths" and r.term == "{}")'
ALL = "sum(r.revenue for r in sales)"
Q1 = 'sum(r.revenue for r in sales if r.date < "2026-04-01")'
Q2 = 'sum(r.revenue for r in sales if r.date >= "2026-04-01")'
NOW, BEFORE = 'cell(income, "Revenue", "2025")', 'cell(income, "Revenue", "2024")'

CASES = f"""
only(r.energy_kwh for r in meters if r.room == "Dairy") - only(r.energy_kwh for r in meters if r.room == "Cellar") == 30
+ The Dairy used 30 kWh more than the Cellar.
- The Cellar used 30 kWh more than the Dairy.
- The Dairy used 30 MWh more than the Cellar.

(meters[0].closed - meters[0].opened).total_seconds() / 60 == 104
+ The gap from opened to closed in the Dairy was 104 minutes.
- The gap from opened to closed in the Dairy was 104 hours.

count(r for r in birds if r.species == "Wren") == 3 and mean(r.body_mass_g for r in birds if r.species == "Wren") == 12
+ Species: Wren | Count: 3 | Mean body mass (g): 12
+ Species: Wren | Count: 3 | Mean body mass, g: 12
+ Species: Wren | Count: 3 | Mean body mass (kg): 0.012
- Species: Wren | Count: 12 | Mean body mass (g): 3
- Species: Wren | Count: 12 | Mean body mass, g: 3
- Species: Wren | Count: 3 | Mean body mass (kg): 12
- Species: Wren | Count: 3 | Mean body mass (cm): 12

mean(r.body_mass_g for r in birds if r.species == "Wren") == 12
+ The Wren's mean body mass in grams was 12.
+ The Wren's mean body mass was 12 g, to the nearest gram.
- The Wren's mean body mass in kilograms was 12.
- The Wren's mean body mass (kg) was 12.
- The Wren is the rarest species, with a mean body mass of 12 g.
- The Wren is the sturdiest species, with a mean body mass of 12 g.
- The Wren is the dominant species, with a mean body mass of 12 g.
- With a mean body mass of 12 g, the Wren is plumper than the rest.

count(r for r in birds if r.sex is None) == 1
+ Sex was not recorded for 1 bird.
- Sex was recorded for 1 bird.

sum(r.precipitation for r in days if r.year == 2013) == 828
+ Precipitation in 2013 was 828.
- 2013 was the wettest year, with precipitation of 828.
- Precipitation in summer 2013 was 828.

min(days, key=lambda r: r.precipitation).year == 2013
+ 2013 was the driest year.
- 2013 was the wettest year.
- 2013 was the coldest year.

max(lands.gdpPercap) == 49
+ The highest GDP per capita was 49.
- The highest GDP was 49.

sum(r.pop for r in lands if r.continent == "Asia") == 24
+ Asia's population was 24.
- East Asia had a population of 24.
- Asia's urban population was 24.

[r.country for r in sorted(lands, key=lambda r: r.pop, reverse=True)][:2] == ["China", "India"]
- China and India had the smallest population.

max(days.temp_min) == 18
- The hottest year reached 18.

count(r for r in flights if r.origin == "JFK") == 2
+ There were 2 flights from JFK.
- There were 2 flights to JFK.

count(r for r in flights if r.dest == "LAX") == 2
+ There were 2 flights to LAX.
- There were 2 flights from LAX.

max(flights.dep_delay) == 7
+ The longest departure delay was 7.
- The longest arrival delay was 7.

{EU} == 270
+ EU revenue was 270.
+ Revenue in the EU came to 270 in 2026.
+ The EU region brought in a total of 270 in revenue.
+ As Table 2 shows, EU revenue was about 270.
+ EU sales were 270.
+ EU revenue was over 250.
+ Across its three orders, the EU had revenue of 270.
+ EU revenue: 270
+ Der EU revenue betrug 270.
- US revenue was 270.
- EU cost was 270.
- Projected EU revenue was 270.
- EU profit was 270.
- Total revenue was 270.
- Revenue in Asia was 270.
- EU revenue was not 270.
- EU revenue wasn't 270.
- EU revenue never reached 270.
- EU revenue was over 270.
- EU revenue in Q1 was 270.
- EU revenue in 2025 was 270.
- EU revenue last year was 270.
- EU Widget revenue was 270.
- EU revenue from refunded orders was 270.
- EU revenue from Germany was 270.
- EU and US revenue was 270.
- Non-EU revenue was 270.
- Excluding the EU, revenue was 270.
- EU revenue was 270 million.
- EU revenue was $270.
- EU revenue was 270%.
- EU revenue was -270.
- EU revenue rose by 270.
- EU revenue rose to 270.
- EU revenue tripled.
- Average EU revenue was 270.
- EU revenue per order was 270.
- EU revenue was the lowest, at 270.
- Each EU order had revenue of 270.
- EU revenue was 270 and morale is high.
- EU revenue was 270 because prices were cut.
- EU revenue was terrible.
- EU revenue will be 270.
- EU revenue and cost were 270.
- EU revenue growth was 270.

{ALL} == 500
+ Total revenue was 500.
+ Across all regions, revenue was 500.
+ The three regions had revenue of 500 in the first half of 2026.
+ Revenue from January to June was 500.
- EU revenue was 500.
- Asian revenue was 500.
- Online revenue was 500.
- Revenue in March was 500.
- Revenue from January to December was 500.
- The four regions had revenue of 500.
- Every region had revenue of 500.
- Monthly revenue was 500.

{Q1} == 240
+ Q1 revenue was 240.
+ Revenue in the first quarter of 2026 was 240.
+ Revenue before April 2026 was 240.
+ Revenue in January and February was 240.
- Q2 revenue was 240.
- Revenue was 240.
- January revenue was 240.
- Revenue after April 2026 was 240.

{EU} == 270 and {US} == 180
+ EU revenue was 270 and US revenue 180.
+ Revenue was 270 in the EU and 180 in the US.
+ The EU and the US had revenue of 270 and 180, respectively.
+ The EU had more revenue than the US (270 vs 180).
+ US revenue, at 180, was lower than the EU's 270.
- EU revenue was 180 and US revenue 270.
- Revenue was 180 in the EU and 270 in the US.
- The EU and the US had revenue of 180 and 270, respectively.
- The US had more revenue than the EU.
- The EU and the US together had revenue of 270.
- The EU had the highest revenue.

about({EU} / {US} - 1, 0.5)
+ EU revenue was 50% higher than US revenue.
+ The EU had 50% more revenue than the US.
+ EU revenue was 1.5 times that of the US.
- US revenue was 50% higher than EU revenue.
- US revenue was 50% lower than EU revenue.
- EU revenue was 50% of US revenue.
- EU revenue was double that of the US.

about({EU} / {ALL} * 100, 54)
+ The EU accounted for 54% of revenue.
+ The EU made up just over half of total revenue.
+ The EU's share of revenue was 54%.
+ Most revenue came from the EU.
- The US accounted for 54% of revenue.
- The EU accounted for 54% of cost.
- EU revenue grew 54%.
- The EU made up a third of revenue.
- EU revenue was 500.
- EU revenue was 54.

{Q2} - {Q1} == 20
+ Revenue rose by 20 from Q1 to Q2.
+ Revenue went up from 240 in Q1 to 260 in Q2.
+ Q2 revenue was 20 higher than in Q1.
- Revenue fell by 20 from Q1 to Q2.
- Revenue rose by 20 from Q2 to Q1.
- Revenue rose to 20 from Q1 to Q2.
- Revenue went up from 260 in Q1 to 240 in Q2.
- Revenue rose 20% from Q1 to Q2.

count(r for r in sales if r.status == "paid") == 4
+ Four orders were paid.
+ 4 of the 6 sales were paid.
+ Most sales were paid.
+ Some sales were paid.
- Four orders were not paid.
- Four orders were refunded.
- 4 of the 5 sales were paid.
- 4 of the 4 sales were paid.
- All sales were paid.
- Only paid sales exist.
- No sales were paid.
- Four reps were paid.
- Paid revenue was 4.

count(r for r in sales if r.status != "paid") == 2
+ Two orders were not paid.
- Two orders were paid.

count(r for r in sales if r.revenue > 100) == 2
+ Two sales had revenue above 100.
+ Two sales had revenue of at least 101.
- Two sales had revenue below 100.
- Two sales had revenue of 100.
- Two sales had a cost above 100.
- Two sales had revenue above 50.
- 100 sales had revenue above 2.

not any(r.status == "refunded" for r in sales if r.region == "US")
+ No US order was refunded.
+ None of the US sales were refunded.
- A US order was refunded.
- No order was refunded.
- No EU order was refunded.

all(r.revenue > r.cost for r in sales)
+ Revenue exceeded cost in every sale.
+ In all sales, cost was lower than revenue.
- Cost exceeded revenue in every sale.

all(r.status == "paid" for r in sales if r.region == "US")
+ All US orders were paid.
+ Every order from the US was paid.
- All paid orders were from the US.
- All orders were paid.
- Not all US orders were paid.

max(sales, key=lambda r: r.revenue).rep == "Ana Ruiz"
+ Ana Ruiz made the sale with the highest revenue.
+ The top sale by revenue, 120, was Ruiz's.
- Bo Lind made the sale with the highest revenue.
- Eva Ruiz made the sale with the highest revenue.
- Ana Ruiz made the sale with the lowest revenue.
- Ana Ruiz made the sale with the second highest revenue.
- Ana Ruiz made the sale with the highest cost.
- Ana Ruiz did not make the sale with the highest revenue.

max({{r.region for r in sales}}, key=lambda g: sum(r.revenue for r in sales if r.region == g)) == "EU"
+ The EU had the highest revenue.
+ The EU was the largest region by total revenue.
- The US had the highest revenue.
- The EU had the highest average revenue.
- The EU had the lowest revenue.

max(r.revenue for r in sales if r.region == "US") == 100
+ The highest revenue in the US was 100.
- The US had the highest revenue, 100.
- US revenue was 100.

about(mean(r.revenue for r in sales), 83.3)
+ Average revenue was 83.3.
+ Revenue averaged roughly 83 per sale.
- Revenue was 83.3.
- Median revenue was 83.3.
- Total revenue was 83.3.

len({{r.rep for r in sales}}) == 4
+ There are four reps.
- There are four regions.
- There are four sales.

sales[0].revenue == 120
+ The EU sale in January had revenue of 120.
+ The first sale had revenue of 120.
- EU revenue was 120.
- Revenue was 120.
- The last sale had revenue of 120.

{EU} + 30 == 300
- EU revenue was 300.

sum(r.revenue - r.cost for r in sales) == 190
+ Revenue minus cost was 190.
- Revenue was 190.

about(({NOW} / {BEFORE} - 1) * 100, 25)
+ Revenue rose 25% in 2025.
+ Revenue grew 25% year over year, to $1.25 billion in 2025.
+ Revenue increased by a quarter, from $1,000 million in 2024 to $1,250 million in 2025.
+ Revenue in 2025 was up 25% on 2024.
- Revenue rose 25% in 2024.
- Revenue fell 25% in 2025.
- Revenue rose 25% between 2023 and 2025.
- Revenue grew 25% quarter over quarter in 2025.
- Revenue rose 25% in 2025, to $1.25 million.
- Revenue rose 25% in 2025, to €1.25 billion.
- Revenue rose 25 percentage points in 2025.
- Cost of sales rose 25% in 2025.
- Revenue doubled in 2025.

cell(income, "Net income (loss)", "2025") == -16.6
+ The net loss in 2025 was $16.6 million.
+ Net income was -16.6 million in 2025.
- Net income was $16.6 million in 2025.
- The net loss in 2024 was $16.6 million.

cell(income, "Net income (loss)", "2024") == 40
+ Net income in 2024 was $40M.
- The net loss in 2024 was $40M.
- Net income in 2024 was $40.

cell(income, "Gross margin", "2025") - cell(income, "Gross margin", "2024") == 9
+ Gross margin rose 9 percentage points in 2025.
+ Gross margin improved from 35% in 2024 to 44% in 2025.
- Gross margin rose 9% in 2025.
- Net margin rose 9 percentage points in 2025.

only(r.p95_ms for r in api if r.endpoint == "/search") == 950
+ The p95 latency of /search is 950 ms.
+ Search has a p95 of 0.95 seconds.
+ Search has a p95 under a second.
- The p99 latency of /search is 950 ms.
- The p95 latency of /search is 950 seconds.
- The p95 latency of /login is 950 ms.

only(r.error_rate for r in api if r.endpoint == "/login") == 0.4
+ Login has an error rate of 0.4%.
- Login has an error rate of 40%.

tests.failed == 0
+ All tests pass.
+ All 41 tests passed.
+ No tests failed.
+ There are no test failures.
+ The test suite is green.
+ 0 tests failed.
- All 212 tests pass.
- Some tests failed.
- The tests do not pass.
- No tests passed.
- All tests pass and the feature is complete.
- All tests pass, so it is safe to deploy.
- The feature is complete.
- The deployment succeeded.

tests.passed <= 212
- All 212 tests pass.
- 212 tests pass.

tests.passed == tests.total
+ All tests pass.
+ 41 of 41 tests pass.

nightly.passed == 4
+ 4 nightly tests passed.
+ 4 of 5 nightly tests passed.
+ In the nightly run, 4 tests passed and 1 failed.
- 4 tests passed.
- 4/4 nightly tests pass.
- All 4 nightly tests pass.
- All nightly tests pass.
- The nightly tests pass.
- 4 nightly tests failed.

nightly.failed > 0
+ Some nightly tests failed.
+ Not all nightly tests pass.
- Some tests failed.
- All nightly tests failed.
- No nightly tests failed.

{EU} > {US} and {EU} > sum(r.revenue for r in sales if r.region == "APAC")
+ The EU had the most revenue.
+ The EU had more revenue than any other region.
- The US had the most revenue.

about(only(r.p95_ms for r in api if r.endpoint == "/cart") / api[0].p95_ms, 1.3)
+ At p95, /login is 1.3 times as fast as /cart.
- At p95, /cart is 1.3 times as fast as /login.

{NOW} == 1250 and {NOW} / {BEFORE} - 1 == 0.25
+ Revenue rose 25% to $1,250 million in 2025.
- Revenue rose 25% from $1,250 million in 2025.
- Revenue rose 25% over two years, to $1,250 million in 2025.

{MATHS.format("Spring")} - {MATHS.format("Autumn")} == 13
+ Al's Maths score rose by 13 from Autumn to Spring.
+ Al's Maths score rose by 13 between Autumn and Spring.
- Al's Maths score fell by 13 from Autumn to Spring.
- Al's Maths score fell by 13 between Autumn and Spring.

all(r.subject == "Maths" for r in marks if r.result == "failed")
+ All failed results were in Maths.
- Everyone failed Maths.

count(r for r in marks if r.score > 80) == 2
+ Two scores were over 80.
- Two new scores were over 80.

count(r for r in sales if r.status == "pending") == 1
- Sales were one day pending.

tests.total == 41
+ The suite has 41 tests.
- We added 41 tests.
- The suite has 41 new tests.

baseline.failed == 3 and tests.failed == 0
+ Failed tests fell from 3 to 0.
+ 3 tests failed before, and 0 failed now.
- Failed tests rose from 0 to 3.
- 3 tests failed.

tests.passed - baseline.passed == 5
+ 5 more tests passed than before.
- 5 fewer tests passed than before.

min(r.revenue for r in sales) >= 40
+ Revenue never fell below 40.
+ No order had revenue below 40.
- Revenue never rose above 40.

sum(r.revenue for r in sales) >= 400
- Revenue never fell below 400.
- Revenue was never below 400.

len({{r.region for r in sales}}) == 3 and len({{r.rep for r in sales}}) == 4
+ Sales cover three regions and four reps.
- Sales cover four regions over three reps.

({EU} + {US}) / {ALL} > 0.5
+ The EU and the US together made over half of revenue.
- The EU and the US each made over half of revenue.

config.debug == False
+ Debug is off.
+ Debug mode is not enabled.
- Debug is enabled.
- Debug is on.
- TLS is off.

config.tls
+ TLS is enabled.
- TLS is disabled.
- TLS is broken.

config.version == "2.4.1"
+ The version is 2.4.1.
- The version is 2.4.2.
- The version is not 2.4.1.

config.eu.workers == 8
+ The EU has 8 workers.
- The US has 8 workers.
- There are 8 workers.

"error" not in build.text
+ The build log has no errors.
- The build log has errors.
- The build log has no warnings.
"""


def cases():
    """Each check, with its sentences and whether each is true."""
    for block in CASES.strip().split("\n\n"):
        check, *lines = block.splitlines()
        yield check, {line[2:]: line[0] == "+" for line in lines}
