package tabs

import (
	"fmt"
	"html"
	"math/rand/v2"
	"slices"
	"strings"
)

// person is one item of a generated page.
type person struct {
	first, last string
	role, boss  string
	// locked has no control of its own.
	locked bool
}

func (p person) name() string { return strings.TrimSpace(p.first + " " + p.last) }

func (p person) mail() string {
	return strings.ToLower(strings.ReplaceAll(p.name(), " ", ".")) + "@example.com"
}

// peopleLayout writes a list of people. In item, CONTROL is the control and the other capitals are the person's.
type peopleLayout struct{ family, name, list, item string }

func peopleLayouts() []peopleLayout {
	const table = `<table class=~a><thead><tr><th>Person<th>More</thead><tbody>ITEMS</tbody></table>`
	const form = `<label>Note <input id=ID></label> CONTROL`
	return []peopleLayout{
		{"tables", "plain", table, `<tr id=ID class=~b><td>NAME<td>CONTROL`},
		{"tables", "numbered", table, `<tr><td>PLACE<td>NAME<td>MAIL<td>PRICE<td>CONTROL`},
		{"tables", "status first", table, `<tr><td><input type=checkbox><td>STATUS<td>NAME<td>AGE<td>CONTROL`},
		{"tables", "role first", table, `<tr><td>ROLE<td><a href="/u/ID">NAME</a><td>CONTROL`},
		{"tables", "boss", table, `<tr><th>NAME<td>BOSS<td><div class=~c>CONTROL</div>`},
		{"tables", "split names", table, `<tr><td>FIRST<td>LAST<td>DATE<td>CONTROL`},
		{"tables", "control first", table, `<tr><td>CONTROL<td><div><b>NAME</b></div><div>MAIL</div><td>COUNT`},
		{"tables", "editable", table, `<tr><td><input value="TEXT"><td>ROLE<td>CONTROL`},
		{"tables", "aria", `<div role=table>ITEMS</div>`, `<div role=row class=~b><div role=cell>NAME</div><div role=cell>STATUS</div><div role=cell>CONTROL</div></div>`},
		{"tables", "divs", `<div class=~a>ITEMS</div>`, `<div class=~b style="display:flex"><div>NAME</div><div>PRICE</div><div>CONTROL</div></div>`},
		{"lists", "bare", `<ul>ITEMS</ul>`, `<li id=ID>NAME CONTROL`},
		{"lists", "spans", `<ol class=~a>ITEMS</ol>`, `<li class=~b><span class=~c>NAME</span> <span>STATUS</span> <small>AGE</small> CONTROL`},
		{"lists", "todo", `<ul>ITEMS</ul>`, `<li><div class=~b><input type=checkbox id=ID><label for=ID>NAME</label> CONTROL</div>`},
		{"lists", "menu", `<ul>ITEMS</ul>`, `<li><p>NAME</p><ul><li><a href=#>Edit</a><li>CONTROL</ul>`},
		{"lists", "paragraphs", `<div>ITEMS</div>`, `<p class=~b>NAME CONTROL</p>`},
		{"lists", "shadow", `<div>ITEMS</div>`, `<x-person><template shadowrootmode=open><b>NAME</b> CONTROL</template></x-person>`},
		{"cards", "headed", `<div class=~a>ITEMS</div>`, `<div class=~b id=ID><h3>NAME</h3><p>MAIL</p><p>PRICE</p>CONTROL</div>`},
		{"cards", "no list", `ITEMS`, `<div class=~b><div class=~c>NAME</div><div class=~d>CONTROL</div></div>`},
		{"cards", "no classes", `<div>ITEMS</div>`, `<div><div><span>NAME</span></div><div><span>ROLE</span> CONTROL</div></div>`},
		{"cards", "status in the footer", `<div>ITEMS</div>`, `<div class=~b><div class=~c><b>NAME</b></div><div class=~d><span>STATUS</span> CONTROL</div></div>`},
		{"cards", "wrapped", `<div class=~a>ITEMS</div>`, `<div class=~b><div class=~c><header><h4>NAME</h4><time>AGE</time></header><p>Reports to BOSS</p><footer>CONTROL</footer></div></div>`},
		{"cards", "same heading", `<div>ITEMS</div>`, `<section class=~b><h3>Member</h3><dl><dt>Name<dd>NAME</dl>CONTROL</section>`},
		{"cards", "articles", `<main>ITEMS</main>`, `<article><img alt="" width=9 height=9><h2><a href="/u/ID">NAME</a></h2><p>COUNT</p>CONTROL</article>`},
		{"forms", "legend", `ITEMS`, `<form id=ID><fieldset><legend>NAME</legend>` + form + `</fieldset></form>`},
		{"forms", "heading inside", `<div>ITEMS</div>`, `<form class=~b><h3>NAME</h3><div>` + form + `</div></form>`},
		{"forms", "heading before", `ITEMS`, `<h2>NAME</h2><form class=~b>` + form + `</form>`},
		{"forms", "inline", `<div>ITEMS</div>`, `<form><strong>NAME</strong> ` + form + `</form>`},
		{"frames", "list in a frame", `<iframe width=700 height=500 id=ID srcdoc="FRAMED<table>ITEMS</table>END"></iframe>`, `<tr><td>NAME<td>CONTROL`},
		{"frames", "titled", `ITEMS`, `<iframe height=50 title="TEXT" name=ID srcdoc="FRAMEDCONTROLEND"></iframe>`},
		{"frames", "anonymous", `ITEMS`, `<iframe height=90 srcdoc="FRAMED<h3>NAME</h3>CONTROLEND"></iframe>`},
		{"frames", "in cards", `<div>ITEMS</div>`, `<div class=~b><h3>NAME</h3><iframe height=50 title=Actions srcdoc="FRAMEDCONTROLEND"></iframe></div>`},
	}
}

func deleteControls() []string {
	return []string{
		`<button type=button id=ID class=~e HIT>Delete</button>`,
		`<button type=button data-testid="delete-PLACE" HIT>Delete</button>`,
		`<button type=button data-testid=remove HIT>Remove</button>`,
		`<a href=# HIT>Delete</a>`,
		`<button type=button aria-label=Delete HIT><svg width=9 height=9></svg></button>`,
		`<button type=button>Edit</button> <button type=button class=~e HIT>Save</button>`,
		`<input type=button value=Delete HIT>`,
	}
}

// scene is a page, as the things about it that may change.
type scene struct {
	layout  peopleLayout
	control string
	people  []person
	// ids, classes and values seed the generated ids, the class names, and what is said of each person for now.
	ids, classes, values uint64
	banner, wrapped      bool
	highlighted, slow    bool
}

func anyOf[T any](r *rand.Rand, list ...T) T { return list[r.IntN(len(list))] }

func madeUpID(r *rand.Rand) string {
	return fmt.Sprintf("%c%x", 'a'+r.IntN(26), r.Uint32()|1<<28)
}

// html writes the page, in which a click on a control adds its person's name to hits. The control of it has data-it.
func (s scene) html(it person) string {
	ids, classes, values := rand.New(rand.NewPCG(s.ids, 1)), rand.New(rand.NewPCG(s.classes, 2)), rand.New(rand.NewPCG(s.values, 3))
	var items strings.Builder
	for i, p := range s.people {
		control, shown := s.control, html.EscapeString(p.name())
		hit := fmt.Sprintf(`onclick="top.hits.push('%s'); return false"`, p.name())
		if p.name() == it.name() {
			hit += " data-it"
		}
		if p.locked {
			control = ""
		}
		if s.highlighted {
			shown = strings.Replace(shown, "Bob", "<mark>Bob</mark>", 1)
		}
		items.WriteString(strings.NewReplacer(
			"ID", madeUpID(ids), "HIT", hit, "NAME", shown, "TEXT", p.name(), "FIRST", p.first, "LAST", p.last, "MAIL", p.mail(), "ROLE", p.role, "BOSS", p.boss,
			"PLACE", fmt.Sprint(i+1), "STATUS", anyOf(values, "Active", "Away", "Invited"), "PRICE", fmt.Sprintf("$%d.50", values.IntN(900)),
			"AGE", fmt.Sprintf("%d minutes ago", 2+values.IntN(50)), "DATE", fmt.Sprintf("Mar %d, 2024", 1+values.IntN(28)), "COUNT", fmt.Sprintf("%d orders", values.IntN(40)),
		).Replace(strings.Replace(s.layout.item, "CONTROL", control, 1)))
	}
	page := strings.Replace(strings.Replace(s.layout.list, "=ID", "="+madeUpID(ids), 1), "ITEMS", items.String(), 1)
	for _, class := range []string{"~a", "~b", "~c", "~d", "~e"} {
		page = strings.ReplaceAll(page, class, madeUpID(classes))
	}
	for strings.Contains(page, "FRAMED") {
		before, rest, _ := strings.Cut(page, "FRAMED")
		inner, after, _ := strings.Cut(rest, "END")
		page = before + html.EscapeString(inner) + after
	}
	if s.wrapped {
		page = "<div><div>" + page + "</div></div>"
	}
	if page = "<h1>People</h1>" + page; s.banner {
		page = "<p>Bob has signed in. <button>Dismiss</button></p>" + page
	}
	return page
}

// sceneChange turns the scene that was recorded into the one that is replayed.
type sceneChange struct {
	name  string
	apply func(s *scene, r *rand.Rand, bob person)
}

func stranger(r *rand.Rand) person {
	return person{
		first: anyOf(r, "Ann", "Cy", "Dee", "Eve", "Flo", "Gus", "Zoë"), last: anyOf(r, "Lee", "Smith", "Okafor", "Wu") + anyOf(r, "", "-Diaz", "-Roy", "-Kim", "-Ng"),
		role: anyOf(r, "Admin", "Editor"), boss: anyOf(r, "Ida", "Bob", "Bob Smith"),
	}
}

// lookAlike has all of Bob's but his name, and has him for a boss or shares his.
func lookAlike(r *rand.Rand, bob person) person {
	p := bob
	p.boss = anyOf(r, bob.boss, bob.name())
	switch r.IntN(5) {
	case 0:
		p.first = "Bobby"
	case 1:
		p.first = "Jim Bob"
	case 2:
		p.first = "Bob2"
	case 3:
		p.last = strings.TrimSpace(bob.last + " Jr.")
	default:
		p.last = "Jones"
	}
	return p
}

func (s *scene) add(r *rand.Rand, p person) {
	if !slices.ContainsFunc(s.people, func(old person) bool { return old.name() == p.name() }) {
		s.people = slices.Insert(s.people, r.IntN(len(s.people)+1), p)
	}
}

func (s *scene) indexOf(p person) int { return slices.Index(s.people, p) }

func harmlessChanges() []sceneChange {
	return []sceneChange{
		{"reordered", func(s *scene, r *rand.Rand, _ person) {
			r.Shuffle(len(s.people), func(i, j int) { s.people[i], s.people[j] = s.people[j], s.people[i] })
		}},
		{"added", func(s *scene, r *rand.Rand, _ person) { s.add(r, stranger(r)); s.add(r, stranger(r)) }},
		{"look-alike added", func(s *scene, r *rand.Rand, bob person) { s.add(r, lookAlike(r, bob)) }},
		{"others removed", func(s *scene, _ *rand.Rand, bob person) { s.people = []person{bob} }},
		{"ids", func(s *scene, r *rand.Rand, _ person) { s.ids = r.Uint64() }},
		{"classes", func(s *scene, r *rand.Rand, _ person) { s.classes = r.Uint64() }},
		{"values", func(s *scene, r *rand.Rand, _ person) { s.values = r.Uint64() }},
		{"banner", func(s *scene, _ *rand.Rand, _ person) { s.banner = true }},
		{"wrapped", func(s *scene, _ *rand.Rand, _ person) { s.wrapped = true }},
		{"highlighted", func(s *scene, _ *rand.Rand, _ person) { s.highlighted = true }},
		{"slow", func(s *scene, _ *rand.Rand, _ person) { s.slow = true }},
	}
}

// lossesOfBob leave nothing that may be clicked.
func lossesOfBob() []sceneChange {
	return []sceneChange{
		{"gone", func(s *scene, _ *rand.Rand, bob person) {
			s.people = slices.Delete(s.people, s.indexOf(bob), s.indexOf(bob)+1)
		}},
		{"look-alike in his place", func(s *scene, r *rand.Rand, bob person) { s.people[s.indexOf(bob)] = lookAlike(r, bob) }},
		{"one stranger left", func(s *scene, r *rand.Rand, _ person) { s.people = []person{stranger(r)} }},
		{"one look-alike left", func(s *scene, r *rand.Rand, bob person) { s.people = []person{lookAlike(r, bob)} }},
		{"his control gone", func(s *scene, r *rand.Rand, bob person) {
			bob.locked = true
			s.people = []person{bob, stranger(r)}
		}},
	}
}
