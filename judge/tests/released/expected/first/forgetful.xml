<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="cluedo">
  <testsuite name="class/forgetful.c" tests="17" failures="12" errors="0">
    <properties>
      <property name="verdict" value="QLE"/>
      <property name="score" value="50"/>
      <property name="max_score" value="100"/>
    </properties>
    <testcase classname="class/forgetful.c" name="sample" time="0.003"></testcase>
    <testcase classname="class/forgetful.c" name="first-1" time="0.014"></testcase>
    <testcase classname="class/forgetful.c" name="first-2" time="0.013"></testcase>
    <testcase classname="class/forgetful.c" name="first-3" time="0.014"></testcase>
    <testcase classname="class/forgetful.c" name="first-4" time="0.013"></testcase>
    <testcase classname="class/forgetful.c" name="last-1" time="0.024"><failure type="QLE" message="case 3 of 90: 28 theories, over the limit of 20; theory 4 tries weapon 1, the Lead pipe, which theory 1 ruled out">cluedo-judge run class/forgetful.c --seed 7 --only last-1</failure></testcase>
    <testcase classname="class/forgetful.c" name="last-2" time="0.027"><failure type="QLE" message="case 1 of 90: 22 theories, over the limit of 20; theory 4 tries weapon 1, the Lead pipe, which theory 1 ruled out"></failure></testcase>
    <testcase classname="class/forgetful.c" name="last-3" time="0.027"><failure type="QLE" message="case 9 of 90: 24 theories, over the limit of 20; theory 6 tries weapon 1, the Lead pipe, which theory 1 ruled out"></failure></testcase>
    <testcase classname="class/forgetful.c" name="last-4" time="0.023"><failure type="QLE" message="case 2 of 90: 22 theories, over the limit of 20; theory 3 tries weapon 1, the Lead pipe, which theory 1 ruled out"></failure></testcase>
    <testcase classname="class/forgetful.c" name="random-1" time="0.017"><failure type="QLE" message="case 2 of 90: 28 theories, over the limit of 20; theory 7 tries weapon 1, the Lead pipe, which theory 1 ruled out"></failure></testcase>
    <testcase classname="class/forgetful.c" name="random-2" time="0.014"><failure type="QLE" message="case 12 of 90: 26 theories, over the limit of 20; theory 6 tries weapon 1, the Lead pipe, which theory 1 ruled out"></failure></testcase>
    <testcase classname="class/forgetful.c" name="random-3" time="0.017"><failure type="QLE" message="case 3 of 90: 24 theories, over the limit of 20; theory 4 tries weapon 1, the Lead pipe, which theory 1 ruled out"></failure></testcase>
    <testcase classname="class/forgetful.c" name="random-4" time="0.017"><failure type="QLE" message="case 13 of 90: 21 theories, over the limit of 20; theory 4 tries weapon 1, the Lead pipe, which theory 1 ruled out"></failure></testcase>
    <testcase classname="class/forgetful.c" name="adaptive-1" time="0.053"><failure type="QLE" message="case 1 of 100: 31 theories, over the limit of 20; theory 4 tries weapon 1, the Lead pipe, which theory 2 ruled out"></failure></testcase>
    <testcase classname="class/forgetful.c" name="adaptive-2" time="0.062"><failure type="QLE" message="case 1 of 100: 36 theories, over the limit of 20; theory 6 tries weapon 1, the Lead pipe, which theory 3 ruled out"></failure></testcase>
    <testcase classname="class/forgetful.c" name="adaptive-3" time="0.056"><failure type="QLE" message="case 1 of 100: 65 theories, over the limit of 20; theory 8 tries weapon 1, the Lead pipe, which theory 2 ruled out"></failure></testcase>
    <testcase classname="class/forgetful.c" name="adaptive-4" time="0.062"><failure type="QLE" message="case 1 of 100: 65 theories, over the limit of 20; theory 12 tries weapon 1, the Lead pipe, which theory 1 ruled out"></failure></testcase>
  </testsuite>
</testsuites>
