<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="cluedo">
  <testsuite name="class/forgetful.c" tests="9" failures="8" errors="0">
    <properties>
      <property name="verdict" value="QLE"/>
      <property name="score" value="0"/>
      <property name="max_score" value="50"/>
    </properties>
    <testcase classname="class/forgetful.c" name="sample" time="0.002"></testcase>
    <testcase classname="class/forgetful.c" name="last-1" time="0.002"><failure type="QLE" message="case 1 of 90: theory 21 is over the limit of 20; theory 5 tries weapon 1, the Lead pipe, which theory 1 ruled out">cluedo-judge run class/forgetful.c --no-pin --subtask 2 --jack last --only last-1</failure></testcase>
    <testcase classname="class/forgetful.c" name="last-2" time="0.003"><failure type="QLE" message="case 7 of 90: theory 21 is over the limit of 20; theory 6 tries weapon 1, the Lead pipe, which theory 1 ruled out"></failure></testcase>
    <testcase classname="class/forgetful.c" name="last-3" time="0.003"><failure type="QLE" message="case 1 of 90: theory 21 is over the limit of 20; theory 5 tries weapon 1, the Lead pipe, which theory 1 ruled out"></failure></testcase>
    <testcase classname="class/forgetful.c" name="last-4" time="0.004"><failure type="QLE" message="case 3 of 90: theory 21 is over the limit of 20; theory 4 tries weapon 1, the Lead pipe, which theory 1 ruled out"></failure></testcase>
    <testcase classname="class/forgetful.c" name="adaptive-1" time="0.003"><failure type="QLE" message="case 3 of 100: theory 21 is over the limit of 20; theory 6 tries weapon 1, the Lead pipe, which theory 1 ruled out"></failure></testcase>
    <testcase classname="class/forgetful.c" name="adaptive-2" time="0.002"><failure type="QLE" message="case 1 of 100: theory 21 is over the limit of 20; theory 5 tries weapon 1, the Lead pipe, which theory 1 ruled out"></failure></testcase>
    <testcase classname="class/forgetful.c" name="adaptive-3" time="0.002"><failure type="QLE" message="case 1 of 100: theory 21 is over the limit of 20; theory 6 tries weapon 1, the Lead pipe, which theory 3 ruled out"></failure></testcase>
    <testcase classname="class/forgetful.c" name="adaptive-4" time="0.002"><failure type="QLE" message="case 1 of 100: theory 21 is over the limit of 20; theory 7 tries weapon 1, the Lead pipe, which theory 1 ruled out"></failure></testcase>
  </testsuite>
</testsuites>
