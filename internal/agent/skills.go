package agent

import (
	"context"
	"path/filepath"

	"filemill/rules/option"
	"filemill/skills"
)

// SkillList is the methods of summarizing that the agent's jobs can use.
type SkillList struct {
	Skills []SkillEntry `json:"skills"`
	Cuts
}

// SkillEntry is what an agent chooses a skill by.
type SkillEntry struct {
	Name        string `json:"name"`
	Description string `json:"description"`
	Trigger     string `json:"trigger,omitempty"`
}

// Skill is one method of summarizing.
type Skill struct {
	Name        string `json:"name"`
	Description string `json:"description"`
	Body        string `json:"body"`
	Cuts
}

// Skills lists the skills that can be used. Skill says what is wrong with another.
func (a *Agent) Skills(ctx context.Context) (*SkillList, error) {
	t, err := a.begin(ctx)
	if err != nil {
		return nil, err
	}
	usable, _ := t.skills().List()
	list := &SkillList{Skills: make([]SkillEntry, len(usable))}
	for i, found := range usable {
		list.Skills[i] = SkillEntry{found.Name, found.Description, found.Trigger}
	}
	list.fit(list, t.store(), listPart("skills", &list.Skills))
	return list, nil
}

// Skill returns the skill of that name.
func (a *Agent) Skill(ctx context.Context, name string) (*Skill, error) {
	t, err := a.begin(ctx)
	if err != nil {
		return nil, err
	}
	found, err := t.skills().Find(name)
	if err != nil {
		return nil, &option.Error{Message: err.Error()}
	}
	s := &Skill{Name: found.Name, Description: found.Description, Body: found.Body}
	s.fit(s, t.store(), textPart("description", &s.Description, 0), textPart("body", &s.Body, 0))
	return s, nil
}

func (t *turn) skills() skills.Library {
	var library skills.Library
	if t.ConfigDir != "" {
		library = skills.In(filepath.Join(t.ConfigDir, "skills"))
	}
	return library.Behind(t.Abs("skills"), t.bounds.allow)
}
