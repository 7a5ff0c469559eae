<?xml version="1.0" encoding="utf-8"?>
<resources>
  <name>Glowcap Grotto</name>
  <sides>2</sides>
  <background_color>#122850</background_color>
  <surface name="mapA" file="a.png"/>
  <surface name="mapB" file="b.png"/>
  <surface name="background" file="background.png"/>
  <surface name="preview" file="preview.png"/>
</resources>
