SHOP = """\
<shop xmlns="urn:shop" name="Acme">
  <name>Acme Ltd</name>
  <order id="1"><tag>new</tag><tag>big</tag><price unit="EUR">0.1</price></order>
  <order id="2"><tag>old</tag><price>0.2</price></order>
  <refund id="3" order="1" amount="5"/>
  <modules><module>core</module></modules>
  <note>is <b>not</b> safe</note>
</shop>
"""


def test_one_child_counts_as_one(shell):
    expected = {
        's.name == "Acme Ltd" and s["@name"] == "Acme"': True,
        "count(s.order) == 2 and count(s.refund) == 1 and len(s.order[1].tag) == 1": True,
        "count(s.refund) == 3": False,
        "len(s.modules[0].module) == 1": True,
        "sum(p.text for o in s.order for p in o.price) == 0.3": True,
        '"not" not in s.note[0].text': "ambiguous_value",
    }
    assert shell.outcomes(expected, "-e", shell.write("s.xml", SHOP)) == expected


def test_an_entity_from_another_file_is_not_dropped(shell):
    shell.write("s.xml", '<!DOCTYPE a SYSTEM "a.dtd"><a><b>&minus;5</b></a>')
    assert "entity that another file defines" in shell.run("facts", "-e", "s.xml").stderr


def test_a_lone_element_is_not_counted_by_its_letters(shell):
    expected = {"len(d.item) == 3": "ambiguous_value", "count(d) == 1": "type_mismatch", 'd.item == "xyz"': True}
    assert shell.outcomes(expected, "-e", shell.write("d.xml", "<root><item>xyz</item></root>")) == expected
