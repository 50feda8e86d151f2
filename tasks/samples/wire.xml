<?xml version="1.0" encoding="utf-8"?>
<rss version="2.0">
  <channel>
    <title>Fictional Wire</title>
    <link>https://example.org/</link>
    <description>Every story here is invented, to try briefd on.</description>
    <item>
      <title>Tidal turbines in the north bay now power 40,000 homes</title>
      <link>https://example.org/fictional/tidal</link>
      <description>A tidal power station opened on Monday in the north bay. Its turbines make electricity for 40,000 homes, and turn slowly to spare fish.</description>
    </item>
    <item>
      <title>Sodium battery keeps working in extreme cold</title>
      <link>https://example.org/fictional/battery</link>
      <description>A new sodium battery works in extreme cold and costs less than a lithium battery, engineers say. Electric buses will test it this winter.</description>
    </item>
    <item>
      <title>Night trains to the coast sell out in two days</title>
      <link>https://example.org/fictional/trains</link>
      <description>Tickets for the new night trains on the coast line sold out in two days. The trains leave the capital each evening, after a gap of twelve years.</description>
    </item>
    <item>
      <title>Bakers ask for a later market day</title>
      <link>https://example.org/fictional/bakery</link>
      <description>The bakers of the old town have asked for the weekly market to open an hour later. The council will decide next month.</description>
    </item>
  </channel>
</rss>
