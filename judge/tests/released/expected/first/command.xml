<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="cluedo">
  <testsuite name="sh -c &#39;echo &#34;? 2 3 4&#34;&#39;" tests="1" failures="0" errors="0">
    <properties>
      <property name="verdict" value="AC"/>
      <property name="score" value="100"/>
      <property name="max_score" value="100"/>
    </properties>
    <testcase classname="sh -c &#39;echo &#34;? 2 3 4&#34;&#39;" name="sample" time="0.001"></testcase>
  </testsuite>
</testsuites>
