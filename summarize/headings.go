package summarize

import (
	"slices"
	"strings"
)

// The labels of the built-in templates, in each language that is told from a text.
func headings() map[string]string {
	return map[string]string{
		english:    "Done|In progress|Blocked|Next|Topic|Decisions|Actions|Open questions|Failure|Time|Cause|Recovery",
		german:     "Erledigt|In Arbeit|Blockiert|Als Nächstes|Thema|Beschlüsse|Aufgaben|Offene Fragen|Störung|Zeit|Ursache|Behebung",
		french:     "Terminé|En cours|Bloqué|À venir|Sujet|Décisions|Actions|Questions ouvertes|Panne|Heure|Cause|Rétablissement",
		spanish:    "Hecho|En curso|Bloqueado|Próximos pasos|Tema|Decisiones|Tareas|Cuestiones abiertas|Fallo|Hora|Causa|Recuperación", //nolint:misspell // It is Spanish.
		italian:    "Fatto|In corso|Bloccato|Prossimi passi|Argomento|Decisioni|Azioni|Questioni aperte|Guasto|Orario|Causa|Ripristino",
		portuguese: "Concluído|Em andamento|Bloqueado|Próximos passos|Tema|Decisões|Tarefas|Questões em aberto|Falha|Horário|Causa|Recuperação",
		dutch:      "Afgerond|Lopend|Geblokkeerd|Volgende stappen|Onderwerp|Besluiten|Acties|Open vragen|Storing|Tijd|Oorzaak|Herstel",
		chinese:    "已完成|进行中|受阻|下一步|主题|决定|行动项|待定问题|故障|时间|原因|恢复",
		japanese:   "完了|進行中|停滞中|今後の予定|議題|決定事項|アクション|未解決の課題|障害|時刻|原因|復旧",
		korean:     "완료|진행 중|막힌 일|다음 계획|주제|결정 사항|할 일|미해결 사항|장애|시간|원인|복구",
	}
}

// headingIn returns a label in the given language, or as it is if it is not known in that.
func headingIn(label, language string) (_ string, known bool) {
	all := headings()
	for _, from := range []string{language, english, chinese, german, french, spanish, italian, portuguese, dutch, japanese, korean} {
		if i := slices.Index(strings.Split(all[from], "|"), label); i >= 0 && all[language] != "" {
			return strings.Split(all[language], "|")[i], true
		}
	}
	return label, false
}
