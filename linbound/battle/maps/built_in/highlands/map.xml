<?xml version="1.0" encoding="utf-8"?>
<resources>
  <name>Highlands</name>
  <sides>2</sides>
  <background_color>#58b2f0</background_color>
  <surface name="mapA" file="a.png"/>
  <surface name="mapB" file="b.png"/>
  <surface name="background" file="background.png"/>
  <surface name="preview" file="preview.png"/>
</resources>
