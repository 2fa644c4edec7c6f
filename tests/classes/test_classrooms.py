from tests.classes.school import words
from tests.fixtures.site import PASSWORD, on_both_databases, who_is


def test_a_class_is_shared_with_instructors_only(client_for, taught, rival, learner):
    assert "No instructor has this address" in words(taught.post("/instructors", email=learner.email))
    assert "Networks" not in words(client_for(rival).get("/classes"))
    taught.post("/instructors", email=rival.email)
    assert client_for(rival).get(taught.path).status_code == 200
    taught.post(f"/instructors/{rival.id}/remove")
    assert client_for(rival).get(taught.path).status_code == 404


def test_the_last_instructor_stays(taught, instructor):
    assert "A class needs an instructor" in words(taught.post(f"/instructors/{instructor.id}/remove"))


def test_an_unknown_time_zone_is_refused(taught):
    assert "not a time zone" in words(taught.post("/settings", name="Networks", time_zone="Mars/Olympus"))
    assert "not a time zone" in words(taught.client.post("/classes", data={"name": "B", "time_zone": "EDT"}))


@on_both_databases
def test_deleting_a_class_takes_its_name_and_spares_the_students_work(client_for, taught, learner, submit):
    taught.post(f"{taught.enrol(learner)}/extensions/{taught.assign('2020-01-01')}", days=1)
    submit(learner)
    taught.post("/regrades", exercise="fetch")
    assert "nothing was deleted" in words(taught.post("/delete", confirm="Nets"))
    taught.post("/delete", confirm="Networks")
    assert taught.get().status_code == 404
    assert client_for(learner).get("/api/progress").json["exercises"] == {"fetch": "passed"}


def test_the_only_instructor_of_a_class_cannot_delete_their_account(taught, instructor, rival):
    assert "only instructor of these classes" in words(taught.client.get("/account"))
    refused = taught.client.post("/account/delete", data={"confirm": PASSWORD})
    assert "each class that you teach alone: Networks" in words(refused)
    assert who_is(taught.client) == instructor.id
    taught.post("/instructors", email=rival.email)
    taught.client.post("/account/delete", data={"confirm": PASSWORD})
    assert who_is(taught.client) is None


def test_an_export_names_classes_and_assignments(client_for, taught, learner):
    taught.post(f"{taught.enrol(learner)}/extensions/{taught.assign('2020-01-01')}", days=1)
    export = client_for(learner).get("/account/export").json
    assert (export["students"][0]["class_name"], export["extensions"][0]["assignment_title"]) == ("Networks", "Week 1")
    assert taught.client.get("/account/export").json["teachers"][0]["class_name"] == "Networks"
