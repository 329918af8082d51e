<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="cluedo">
  <testsuite name="Ada Byron (101)" tests="1" failures="0" errors="0">
    <properties>
      <property name="verdict" value="AC"/>
      <property name="score" value="100"/>
      <property name="max_score" value="100"/>
      <property name="partial" value="only part of the suite: 1 of its 17 tests"/>
    </properties>
    <testcase classname="Ada Byron (101)" name="sample" time="0.004"></testcase>
  </testsuite>
  <testsuite name="Alan Turing (102)" tests="1" failures="0" errors="0">
    <properties>
      <property name="verdict" value="AC"/>
      <property name="score" value="100"/>
      <property name="max_score" value="100"/>
      <property name="partial" value="only part of the suite: 1 of its 17 tests"/>
    </properties>
    <testcase classname="Alan Turing (102)" name="sample" time="0.008"></testcase>
  </testsuite>
  <testsuite name="Grace Hopper (103)" tests="1" failures="0" errors="1">
    <testcase classname="Grace Hopper (103)" name="build"><error type="unjudged" message="nothing here is a source in a known language: notes.txt is not an executable, a script with a `#!` line, or a source in a known language (see --lang)"/></testcase>
  </testsuite>
</testsuites>
