<?xml version="1.0" encoding="utf-8"?>
<rss version="2.0"><channel><title>A feed</title>
<item><title>潮汐电站 opens</title><link>https://example.org/tide</link><description>An invented story.</description><guid isPermaLink="false">1</guid></item>
</channel></rss>
