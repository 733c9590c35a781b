"""Turns the translators' template into a translation that is English in «marks»: pseudo.py TEMPLATE OUTPUT."""

import sys
from xml.etree import ElementTree

tree = ElementTree.parse(sys.argv[1])
tree.getroot().set("language", "ja")  # It has one plural form.
for message in tree.iter("message"):
    for translation in message.iter("translation"):
        translation.clear()
        form = ElementTree.SubElement(translation, "numerusform") if message.get("numerus") else translation
        form.text = f"«{message.findtext('source')}»"
tree.write(sys.argv[2], encoding="utf-8", xml_declaration=True)
